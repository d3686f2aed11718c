"""A file's records as sentences, once its annotators and its offsets' unit are settled."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from typing import Any

from hpner.corpus.reading.gold_tokens import Split
from hpner.corpus.reading.labelled_text import sentences_with
from hpner.corpus.reading.records.answers import (
    GoldTokens,
    add_gold_texts,
    check_failures,
    check_sides,
)
from hpner.corpus.reading.records.entries import AboutRecord, Entry, Shape, Strings
from hpner.corpus.reading.records.offsets import Shown, settle_offsets
from hpner.corpus.reading.records.placing import placed
from hpner.corpus.reading.records.plain import entries_of
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import settle_overlaps
from hpner.corpus.reading.tags import TagReader
from hpner.system.errors import InputError, in_words
from hpner.text.schemes import prefixed_tag
from hpner.text.sentences import Invented, Sentence, unsplit

NumberedValue = tuple[int, Any]  # a line's number, and the record or records that start there

_BY_ORDER = {"first": 0, "last": -1}
_RECORDS_AT_ONCE = 1_000


def read_records(
    file: SourceFile,
    values: Iterable[NumberedValue],
    names: Sequence[str] = (),
    shapes: Mapping[str, Shape] | None = None,
) -> Iterator[Sentence]:
    """Give the records' sentences, each raw text as a document. `names` are for integer tags."""
    gold_tokens = cache(lambda: GoldTokens(file.gold))
    for index, entry in enumerate(_entries(file, values, TagReader(file, names), shapes or {})):
        document = index if entry.document is None else entry.document
        if entry.sentence and entry.invented:
            yield replace(entry.sentence, invented=tuple(entry.invented))
        elif entry.sentence and entry.record_id is not None:
            yield replace(entry.sentence, id=entry.record_id)
        elif entry.sentence:
            yield entry.sentence
        elif file.role == "text" and not entry.tokens:
            yield replace(unsplit(entry.text, document), line=entry.line, id=entry.record_id)
        else:
            with AboutRecord(file, entry.line, entry.number):
                invented = _place_strings(file, entry, gold_tokens()) if entry.strings else []
                spans = settle_overlaps(file, entry.spans)
                given = Split.of(entry.tokens) if entry.tokens else None
                sentences = sentences_with(entry.text, spans, document, given, entry.line)
            invented += entry.invented
            if invented:
                sentences[0] = replace(sentences[0], invented=tuple(invented))
            if entry.tokens:  # raw text is split afresh for a model
                file.check_length(entry.line, max(len(sentence.tokens) for sentence in sentences))
            if file.role == "text":
                sentences = _with_starts(sentences, entry)
            yield from sentences


def _with_starts(sentences: Sequence[Sentence], entry: Entry) -> list[Sentence]:
    """Say where in its record's text each of the sentences that came with tokens starts."""
    starts = [tokens[0][0] for tokens in entry.tokens or () if tokens]
    return [
        replace(
            sentence, source=replace(sentence.text_and_offsets(), start=start), id=entry.record_id
        )
        for sentence, start in zip(sentences, starts, strict=True)
    ]


def _place_strings(file: SourceFile, entry: Entry, gold_tokens: GoldTokens) -> list[Invented]:
    """Give an answer the spans of its strings, and give back those that are not in its text."""
    own_tokens = [token for sentence in entry.tokens or () for token in sentence]
    tokens = own_tokens or gold_tokens.of(entry.text)
    strings = entry.strings or Strings([])
    entry.spans, invented = placed(
        file, entry.text, strings, entry.line, tokens, may_cut_tokens=not own_tokens
    )
    return invented


def _check_types(file: SourceFile, entries: Sequence[Entry]) -> None:
    """Refuse spans whose types are all tags, as a tagger's output for each token has them."""
    types = sorted({span.type for entry in entries for span in entry.spans})
    are_tags = all(map(prefixed_tag, types)) and any(type_[0] in "BISU" for type_ in types)
    if are_tags and "type" not in file.keys:
        line = next(entry.line for entry in entries if entry.spans)
        advice = "join them into mentions, or keep these types with --keys type=label"
        raise file.fault(line, f"its spans have tags as types ({in_words(types)}); {advice}")


def _entries(
    file: SourceFile, values: Iterable[NumberedValue], tags: TagReader, shapes: Mapping[str, Shape]
) -> Iterator[Entry]:
    """Settle labels over the whole file, and text that is only to be tagged part by part."""
    more_in_part = _RECORDS_AT_ONCE - 1 if file.role == "text" else None
    records = enumerate(values, start=1)
    units_shown: Shown = set(), set()
    tasks_done: set[int] = set()
    for first in records:
        entries: list[Entry] = []
        for number, (line, value) in chain([first], islice(records, more_in_part)):
            with AboutRecord(file, line, number):
                entries += entries_of(file, tags, shapes, value, Entry(line, number))
        tags.finish()
        _check_types(file, entries)
        check_failures(file, entries)
        add_gold_texts(file, entries)
        check_sides(file, entries)
        settle_offsets(file, [entry for entry in entries if entry.spans], units_shown)
        yield from _one_for_each_task(file, entries, tasks_done)


def _one_for_each_task(file: SourceFile, entries: list[Entry], done: set[int]) -> Iterator[Entry]:
    """Keep one annotation of each text. `done` holds the hashes of earlier parts' tasks."""
    tasks: dict[object, list[Entry]] = {}
    for index, entry in enumerate(entries):
        content = entry.sentence.tokens if entry.sentence else entry.text
        tasks.setdefault(index if entry.task is None else (entry.task, content), []).append(entry)
    further = "further annotations of the same text, left out"
    for task, annotations in tasks.items():
        if hash(task) in done:
            file.note(further, annotations[0].line, len(annotations))
            continue
        if annotations[0].task is not None:
            done.add(hash(task))
        chosen = _chosen(file, annotations)
        file.note(further, chosen.line, len(annotations) - 1)
        yield chosen


def _chosen(file: SourceFile, annotations: Sequence[Entry]) -> Entry:
    """Choose among several annotators' work on one text. Only if they disagree must the user."""
    if len(annotations) == 1 or len({_mentions(entry) for entry in annotations}) == 1:
        return annotations[0]
    asked = "first" if file.role == "text" else file.options.annotator
    for entry in reversed(annotations):
        if entry.annotator == asked:
            return entry
    if asked in _BY_ORDER:
        return annotations[_BY_ORDER[asked]]
    names = ", ".join(dict.fromkeys(entry.annotator or "unnamed" for entry in annotations))
    advice = "choose with --annotator NAME, --annotator first or --annotator last"
    with AboutRecord(file, annotations[-1].line, annotations[-1].number):
        raise InputError(f"several annotators disagree on this text ({names}); {advice}")


def _mentions(entry: Entry) -> frozenset[object]:
    if entry.sentence:
        return frozenset(entry.sentence.mentions)
    if entry.strings:
        return frozenset(entry.strings.listed)
    return frozenset((span.start, span.end, span.type) for span in entry.spans)
