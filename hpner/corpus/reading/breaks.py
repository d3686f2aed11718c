"""Ending the sentences of a table that has no empty rows to end them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.rows import Row
from hpner.corpus.reading.source_file import MOST_TOKENS, SourceFile
from hpner.corpus.reading.tags import TagReader

_FULL_STOPS = frozenset(".!?。！？।؟")
_LONGEST_WITHOUT_A_STOP = 250
_CUT = "no empty row ends a sentence, so these end at full stops, and never inside a mention"


def lacks_breaks(layout: Layout, head: Sequence[Row]) -> bool:
    """Say whether a table's first rows would make a sentence that is over the limit."""
    runs = (list(run) for is_filled, run in groupby(head, lambda r: bool(r.cells)) if is_filled)
    has_ids = layout.sentence is not None
    return (
        not has_ids and any(len(run) > MOST_TOKENS for run in runs) and not _restarts(layout, head)
    )


def _restarts(layout: Layout, head: Sequence[Row]) -> bool:
    """Say whether the tokens' numbers start again, which ends sentences."""
    column = layout.number
    if column is None:
        return False
    numbers = [row.cells[column] for row in head if column < len(row.cells)]
    return len(set(numbers)) < len(numbers)


def with_breaks(
    file: SourceFile,
    layout: Layout,
    reader: TagReader,
    rows: Iterable[Row],
    ends_sentence: Callable[[Row], bool] | None,
) -> Iterator[Row]:
    """Put an empty row after each full stop or flagged row, unless a mention runs on.

    So the labels move the ends, and predictions take their gold's, to pair off with its sentences.
    """
    gold_ends = set()
    if not any(sentence.is_raw for sentence in file.gold):
        gold_ends = set(accumulate(len(sentence.tokens) for sentence in file.gold))
    previous = None
    length = tokens = 0
    for row in rows:
        if previous and row.cells:
            if gold_ends:
                is_end = tokens in gold_ends and length > 0
            elif ends_sentence:
                is_end = ends_sentence(previous) and not _runs_on(layout, reader, previous, row)
            else:
                is_due = previous.cells[layout.token] in _FULL_STOPS
                is_due = is_due or length >= _LONGEST_WITHOUT_A_STOP
                is_end = is_due and not _runs_on(layout, reader, previous, row)
            if is_end:
                if not ends_sentence:
                    file.note(_CUT, row.line)
                yield Row(row.line, [])
                length = 0
        yield row
        previous = row if row.cells else None
        if not row.cells:
            length = 0
        elif row.cells[layout.token]:
            length += 1
            tokens += 1


def _runs_on(layout: Layout, reader: TagReader, before: Row, after: Row) -> bool:
    """Say whether one mention holds both rows."""
    column = layout.tag
    if column is None or layout.outside in (before.cells[column], after.cells[column]):
        return False
    if layout.type is not None:
        return after.cells[column] in "IEML"
    first, second = (reader.parse(row.cells[column], row.line) for row in (before, after))
    return first.role in "BI" and second.role in "IE" and first.type == second.type
