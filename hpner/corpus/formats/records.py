"""A file's records as sentences, once its annotators and its offsets' unit are settled."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

from hpner.corpus.formats.json_values import Value
from hpner.corpus.formats.shapes import entries_of
from hpner.corpus.reading import units
from hpner.corpus.reading.entries import Entry
from hpner.corpus.reading.options import Offsets
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import flat, sentences_with
from hpner.corpus.reading.tags import TagReader
from hpner.system.errors import InputError
from hpner.text.sentences import Sentence, Span, unsplit

_BY_ORDER = {"first": 0, "last": -1}
_RECORDS_AT_ONCE = 1_000
_FURTHER = "further annotations of the same text, left out"


def read_records(
    intake: SourceFile, values: Iterable[Value], names: Sequence[str] = ()
) -> Iterator[Sentence]:
    """`names` are the file's own for its integer tags. A record of raw text is one document."""
    for number, entry in enumerate(_settled(intake, values, TagReader(intake, names))):
        document = number if entry.document is None else entry.document
        if entry.sentence:
            yield entry.sentence
            continue
        if intake.role == "text" and not entry.tokens:
            yield replace(unsplit(entry.text, document), line=entry.line)
            continue
        with _placed(intake, entry.line, entry.record):
            found = sentences_with(entry.text, flat(intake, entry.spans), document, entry.tokens)
        if entry.tokens:  # raw text is split afresh for a model
            intake.check_limits(entry.line, max(len(sentence.tokens) for sentence in found))
        yield from (replace(sentence, line=entry.line) for sentence in found)


def _settled(intake: SourceFile, values: Iterable[Value], tags: TagReader) -> Iterator[Entry]:
    """Labels are settled over the whole file, and text that is only to be tagged part by part."""
    rest = _RECORDS_AT_ONCE - 1 if intake.role == "text" else None
    records = enumerate(values, start=1)
    shown: set[Offsets] = set()
    done: set[int] = set()
    for first in records:
        entries: list[Entry] = []
        for count, (line, value) in chain([first], islice(records, rest)):
            with _placed(intake, line, count):
                entries += entries_of(intake, tags, value, line, count)
        tags.finish()
        _settle_units(intake, [entry for entry in entries if entry.spans], shown)
        yield from _one_for_each_task(intake, entries, done)


@contextmanager
def _placed(intake: SourceFile, line: int, record: int) -> Iterator[None]:
    """A list of records may all be on one line, so a message counts them too."""
    try:
        yield
    except RecursionError:
        raise intake.fault(line, "this record nests too deep") from None
    except InputError as error:
        cause = str(error).removeprefix(f"{intake.path}:{line}: ")
        if record > line:
            cause = f"in record {record}, {cause}"
        raise intake.fault(line, cause) from None


def _settle_units(intake: SourceFile, entries: Sequence[Entry], shown: set[Offsets]) -> None:
    """A record that could be read either way follows the file's others, if they agree."""
    asked = intake.options.offsets
    open_ones: list[tuple[Entry, dict[Offsets, list[Span]]]] = []
    for entry in entries:
        with _placed(intake, entry.line, entry.record):
            entry.units = None if asked else entry.units
            each = units.readings(entry)
            if asked and asked not in each:
                raise InputError(f"its offsets do not fit its text as {asked}")
        if asked or each.get("code-points") == each.get("utf-16"):
            _adopt(intake, entry, each, asked or "code-points")
            continue
        likely = [unit for unit, spans in each.items() if units.tidy(entry.text, spans)] or [*each]
        if len(likely) == 1:
            shown.update(likely)
            _adopt(intake, entry, each, likely[0])
        else:
            open_ones.append((entry, each))
    for entry, each in open_ones:
        if len(shown) == 1:
            _adopt(intake, entry, each, next(iter(shown)))
        else:
            with _placed(intake, entry.line, entry.record):
                raise InputError(
                    "its offsets could count an emoji as one character or as two, as doccano does; "
                    "say which with --offsets code-points or --offsets utf-16"
                )


def _adopt(
    intake: SourceFile, entry: Entry, each: dict[Offsets, list[Span]], unit: Offsets
) -> None:
    if unit == "utf-16" and each[unit] != entry.spans:
        intake.note("records whose offsets count UTF-16 units, converted", entry.line)
    with _placed(intake, entry.line, entry.record):
        entry.spans = [span.trimmed(entry.text) for span in each[unit]]
    cutting = sum(units.cuts_a_word(entry.text, span) for span in entry.spans)
    intake.note("spans that start or end inside a word, which is split there", entry.line, cutting)


def _one_for_each_task(
    intake: SourceFile, entries: Sequence[Entry], done: set[int]
) -> Iterator[Entry]:
    """`done` holds the hashes of the tasks in the file's earlier parts."""
    tasks: dict[object, list[Entry]] = {}
    for index, entry in enumerate(entries):
        words = entry.sentence.tokens if entry.sentence else entry.text
        tasks.setdefault(index if entry.task is None else (entry.task, words), []).append(entry)
    asked = "first" if intake.role == "text" else intake.options.annotator
    for task, work in tasks.items():
        if hash(task) in done:
            intake.note(_FURTHER, work[0].line, len(work))
            continue
        if work[0].task is not None:
            done.add(hash(task))
        chosen = _chosen(intake, work, asked)
        intake.note(_FURTHER, chosen.line, len(work) - 1)
        yield chosen


def _chosen(intake: SourceFile, work: Sequence[Entry], annotator: str | None) -> Entry:
    """Of several annotators' work on one text. Only if they disagree must the user choose."""
    if len(work) == 1 or len({_marks(entry) for entry in work}) == 1:
        return work[0]
    if named := [entry for entry in work if entry.annotator == annotator]:
        return named[-1]
    if annotator in _BY_ORDER:
        return work[_BY_ORDER[annotator]]
    names = ", ".join(dict.fromkeys(entry.annotator or "unnamed" for entry in work))
    advice = "choose with --annotator NAME, --annotator first or --annotator last"
    with _placed(intake, work[-1].line, work[-1].record):
        raise InputError(f"several annotators disagree on this text ({names}); {advice}")


def _marks(entry: Entry) -> frozenset[object]:
    if entry.sentence:
        return frozenset(entry.sentence.mentions)
    return frozenset((span.start, span.end, span.type) for span in entry.spans)
