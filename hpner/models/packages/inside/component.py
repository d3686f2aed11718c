"""A package's spaCy component. spaCy imports this for every pipeline, so it loads nothing yet."""

import importlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

PACKAGE = __name__.partition(".")[0]
_ASSIGNS = ["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type"]


@Language.factory(PACKAGE, assigns=_ASSIGNS, retokenizes=True)
def make_component(nlp: Language, name: str) -> "Component":
    return Component(name)


@cache
def _tagger() -> Any:
    return importlib.import_module(PACKAGE).load()


class Component:
    """It puts the tagger's mentions in `doc.ents`, and with their scores in `doc.spans[name]`."""

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(_tagger().types)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            records = _tagger().tag([doc.text for doc in batch])
            for doc, record in zip(batch, records, strict=True):
                self._annotate(doc, record["spans"])
                yield doc

    def _annotate(self, doc: Doc, mentions: list[dict[str, Any]]) -> None:
        doc.set_ents([], default="missing")
        _split_tokens(doc, {each[edge] for each in mentions for edge in ("start", "end")})
        spans = [_span(doc, each["start"], each["end"], each["label"]) for each in mentions]
        doc.set_ents(spans)
        scores = [each.get("score") for each in mentions]
        doc.spans[self.name] = SpanGroup(doc, attrs={"scores": scores}, spans=spans)


def _span(doc: Doc, start: int, end: int, label: str, **more: Any) -> Span:
    span = doc.char_span(start, end, label, alignment_mode="expand", **more)
    assert span is not None
    return span


def _split_tokens(doc: Doc, edges: set[int]) -> None:
    """Split the tokens in which a mention starts or ends, and keep what else the doc holds."""
    cuts = defaultdict(list)
    for token in doc:
        for inside in range(1, len(token)):
            if token.idx + inside in edges:
                cuts[token.i].append(inside)
    if not cuts:
        return

    # spaCy forgets the sentences of a doc that has no parse, and leaves its spans where they were.
    sentence_starts = {token.idx: token.is_sent_start for token in doc}
    groups = {
        key: [(s.start_char, s.end_char, s.label_, s.kb_id_, s.id_) for s in group]
        for key, group in doc.spans.items()
    }
    with doc.retokenize() as retokenizer:
        for index, insides in cuts.items():
            token = doc[index]
            parts = [token.text[a:b] for a, b in pairwise([0, *insides, len(token)])]
            heads: list[Any] = [(token, 0)] * len(parts)
            if token.head != token:
                heads[0] = token.head
            labels = [token.dep_, *["dep" if token.dep_ else ""] * len(insides)]
            retokenizer.split(token, parts, heads, attrs={"DEP": labels})
    if not doc.has_annotation("DEP"):
        for token in doc:
            token.is_sent_start = sentence_starts.get(token.idx)
    for key, places in groups.items():
        spans = [_span(doc, *place, kb_id=kb_id, span_id=id_) for *place, kb_id, id_ in places]
        doc.spans[key] = SpanGroup(doc, name=key, attrs=doc.spans[key].attrs, spans=spans)
