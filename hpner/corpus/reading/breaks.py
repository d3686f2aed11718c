"""Where the sentences of a table end: at empty rows, by ids, or else at full stops."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from hpner.corpus.reading.batches import Batch, Cells, Run
from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.source_file import MOST_TOKENS, SourceFile
from hpner.corpus.reading.tags import TagReader

_FULL_STOPS = frozenset(".!?。！？।؟")
_LONGEST_WITHOUT_A_STOP = 250
_CUT = "no empty row ends a sentence, so these end at full stops, and never inside a mention"

_NumberedCells = tuple[int, Cells]


def lacks_breaks(layout: Layout, head: Batch) -> bool:
    """Say whether a table's first rows would make a sentence that is over the limit."""
    gaps = pairwise([-1, *head.breaks, len(head.cells)])
    is_too_long = any(after - before - 1 > MOST_TOKENS for before, after in gaps)
    return layout.sentence is None and is_too_long and not _restarts(layout, head)


def _restarts(layout: Layout, head: Batch) -> bool:
    """Say whether the tokens' numbers start again, which ends sentences."""
    column = layout.number
    if column is None:
        return False
    numbers = [cells[column] for cells in head.cells if column < len(cells)]
    return len(set(numbers)) < len(numbers)


def with_breaks(
    file: SourceFile,
    layout: Layout,
    reader: TagReader,
    runs: Iterable[Run],
    ends_sentence: Callable[[Cells], bool] | None,
) -> Iterator[Run]:
    """Start anew after each full stop or flagged row, unless a mention runs on.

    So the labels move the ends, and predictions take their gold's, to pair off with its sentences.
    """
    gold_ends = set()
    if not any(sentence.is_raw for sentence in file.gold):
        gold_ends = set(accumulate(len(sentence.tokens) for sentence in file.gold))
    previous: _NumberedCells | None = None
    length = tokens = 0
    for run in runs:
        first, starts = 0, run.starts
        if starts:
            previous, length = None, 0
        for place, row in enumerate(zip(run.lines, run.cells, strict=True)):
            if previous is None:
                is_end = False
            elif gold_ends:
                is_end = tokens in gold_ends and length > 0
            elif ends_sentence:
                is_end = ends_sentence(previous[1]) and not _runs_on(layout, reader, previous, row)
            else:
                is_due = previous[1][layout.token] in _FULL_STOPS
                is_due = is_due or length >= _LONGEST_WITHOUT_A_STOP
                is_end = is_due and not _runs_on(layout, reader, previous, row)
            if is_end:
                if not ends_sentence:
                    file.note(_CUT, row[0])
                if place:
                    yield run.part(first, place, starts=starts)
                first, starts, length = place, True, 0
            previous = row
            if row[1][layout.token]:
                length += 1
                tokens += 1
        yield run.part(first, None, starts=starts)


def _runs_on(
    layout: Layout, reader: TagReader, before: _NumberedCells, after: _NumberedCells
) -> bool:
    """Say whether one mention holds both rows."""
    column = layout.tag
    if column is None or layout.outside in (before[1][column], after[1][column]):
        return False
    if layout.type is not None:
        return after[1][column] in "IEML"
    first, second = (reader.parse(cells[column], line) for line, cells in (before, after))
    return first.role in "BI" and second.role in "IE" and first.type == second.type


def by_ids(file: SourceFile, layout: Layout, runs: Iterable[Run]) -> Iterator[Run]:
    """Start anew where an id changes, or where the tokens' numbers start again."""
    marks, position = -1, -1
    document_id = sentence_id = ""
    for run in runs:
        # Where sentences have ids, an empty row is only spacing.
        starts = (run.starts and layout.sentence is None) or run.marks != marks
        marks = run.marks
        first, first_id = 0, document_id
        for place, cells in enumerate(run.cells):
            is_new = False
            if layout.document is not None and cells[layout.document] not in ("", document_id):
                is_new, document_id = True, cells[layout.document]
            if layout.sentence is not None and cells[layout.sentence] not in ("", sentence_id):
                is_new, sentence_id = True, cells[layout.sentence]
            digits = "" if layout.number is None else cells[layout.number][:18]
            if digits.isdecimal():
                is_new = is_new or int(digits) < position
                position = int(digits)
            if is_new:
                if place:
                    yield run.part(first, place, starts=starts, document_id=first_id)
                first, first_id, starts = place, document_id, True
            elif place == 0 and run.starts and not starts:
                file.note("empty rows inside a sentence, passed over", run.lines[0] - 1)
        yield run.part(first, None, starts=starts, document_id=first_id)


def whole_sentences(file: SourceFile, runs: Iterable[Run]) -> Iterator[Run]:
    """Join each run with those that go on from it."""
    parts: list[Run] = []
    length = 0
    for run in runs:
        if run.starts and parts:
            yield _joined(parts)
            parts, length = [], 0
        parts.append(run)
        length += len(run.lines)
        if length > MOST_TOKENS:
            file.check_length(parts[0].lines[0], length)
    if parts:
        yield _joined(parts)


def _joined(parts: list[Run]) -> Run:
    if len(parts) == 1:
        return parts[0]
    lines = [line for part in parts for line in part.lines]
    return replace(parts[0], lines=lines, cells=[row for part in parts for row in part.cells])
