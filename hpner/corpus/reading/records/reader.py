"""A file's records as sentences, once its annotators and its offsets' unit are settled."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from hpner.corpus.reading.options import Offsets
from hpner.corpus.reading.records.entries import Entry, about_record
from hpner.corpus.reading.records.offsets import settle_offsets
from hpner.corpus.reading.records.shapes import entries_of
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import sentences_with, without_overlaps
from hpner.corpus.reading.tags import TagReader
from hpner.system.errors import InputError
from hpner.text.sentences import Sentence, unsplit

NumberedValue = tuple[int, Any]  # a line's number, and the record or records that start there

_BY_ORDER = {"first": 0, "last": -1}
_RECORDS_AT_ONCE = 1_000


def read_records(
    file: SourceFile, values: Iterable[NumberedValue], names: Sequence[str] = ()
) -> Iterator[Sentence]:
    """Give the records' sentences, each raw text as a document. `names` are for integer tags."""
    for index, entry in enumerate(_entries(file, values, TagReader(file, names))):
        document = index if entry.document is None else entry.document
        if entry.sentence:
            yield entry.sentence
        elif file.role == "text" and not entry.tokens:
            yield replace(unsplit(entry.text, document), line=entry.line)
        else:
            with about_record(file, entry.line, entry.number):
                spans = without_overlaps(file, entry.spans)
                sentences = sentences_with(entry.text, spans, document, entry.tokens)
            if entry.tokens:  # raw text is split afresh for a model
                file.check_length(entry.line, max(len(sentence.tokens) for sentence in sentences))
            yield from (replace(sentence, line=entry.line) for sentence in sentences)


def _entries(file: SourceFile, values: Iterable[NumberedValue], tags: TagReader) -> Iterator[Entry]:
    """Settle labels over the whole file, and text that is only to be tagged part by part."""
    more_in_part = _RECORDS_AT_ONCE - 1 if file.role == "text" else None
    records = enumerate(values, start=1)
    units_shown: set[Offsets] = set()
    tasks_done: set[int] = set()
    for first in records:
        entries: list[Entry] = []
        for number, (line, value) in chain([first], islice(records, more_in_part)):
            with about_record(file, line, number):
                entries += entries_of(file, tags, value, line, number)
        tags.finish()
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
    with about_record(file, annotations[-1].line, annotations[-1].number):
        raise InputError(f"several annotators disagree on this text ({names}); {advice}")


def _mentions(entry: Entry) -> frozenset[object]:
    if entry.sentence:
        return frozenset(entry.sentence.mentions)
    return frozenset((span.start, span.end, span.type) for span in entry.spans)
