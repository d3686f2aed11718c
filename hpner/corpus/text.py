"""Raw text to sentences, by spaCy's English rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from hpner.corpus.plain import opened
from hpner.corpus.sentences import Sentence, Source

if TYPE_CHECKING:
    from spacy.language import Language

_CHARACTERS_AT_ONCE = 100_000
_MOST_WORDS_KEPT = 150_000
_PARAGRAPH = re.compile(r"\S(?:(?!\n\s*\n|\r *\r).)*", re.DOTALL)
_COMBINING_ACCENT = re.compile("[\u0300-\u036f]")
_OVERLONG_WORD = re.compile(r"(?<!\S)\S{2000,}")


def split_text(text: str) -> Iterator[tuple[int, Sentence]]:
    """Each sentence, with where it starts in `text`. A blank line always ends a sentence."""
    for paragraph in _PARAGRAPH.finditer(text):
        if len(_pipeline().vocab) > _MOST_WORDS_KEPT:  # it keeps every word that it meets
            _pipeline.cache_clear()
        # spaCy's rules do not see a decomposed accent as part of a word, so a letter stands in.
        plain = _COMBINING_ACCENT.sub("e", paragraph[0])
        # Its rules are also slow on a very long run of signs, so only such a word's ends are split.
        plain = _OVERLONG_WORD.sub(lambda w: w[0][:20] + "e" * (len(w[0]) - 40) + w[0][-20:], plain)
        for span in _pipeline()(plain).sents:
            if tokens := [token for token in span if not token.is_space]:
                start = tokens[0].idx
                offsets = tuple((t.idx - start, t.idx - start + len(t)) for t in tokens)
                own = paragraph[0][start : start + offsets[-1][1]]
                words = tuple(own[left:right] for left, right in offsets)
                source = Source(own, offsets, is_split_by_hpner=True)
                yield paragraph.start() + start, Sentence(words, source=source)


def read_raw_text(file: Path, encoding: str | None = None) -> Iterator[Sentence]:
    """Line ends stay as they are, so that a sentence's start counts the file's own characters."""
    for start, sentence in _split_in_parts(_parts(file, encoding)):
        source = replace(sentence.text_and_offsets(), start=start)
        yield replace(sentence, document=0, source=source)


def _parts(file: Path, encoding: str | None) -> Iterator[str]:
    with opened(file, encoding, newline="") as text:
        yield text.read(1).removeprefix("\ufeff")
        yield from iter(partial(text.read, _CHARACTERS_AT_ONCE), "")


def _split_in_parts(parts: Iterable[str]) -> Iterator[tuple[int, Sentence]]:
    """What `split_text` gives for the whole. The last sentences of a part wait for the next."""
    text = ""
    done = tried = 0
    for part in parts:
        text += part
        if len(text) < 2 * tried:  # or one endless sentence would take quadratic time
            continue
        found = list(split_text(text[: max(text.rfind(" "), text.rfind("\n"), 0)]))
        cut = next((at for at, _ in reversed(found) if at and text[at - 1].isspace()), 0)
        yield from ((done + start, sentence) for start, sentence in found if start < cut)
        text = text[cut:]
        done += cut
        tried = len(text)
    yield from ((done + start, sentence) for start, sentence in split_text(text))


@cache
def _pipeline() -> "Language":
    import spacy  # takes seconds, and only raw text needs it

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    pipeline.max_length = 2**31  # the default guards a parser's memory, and there is no parser
    return pipeline
