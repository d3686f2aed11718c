"""The rows of a table, one by one or many at a time, which is far quicker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress, count, islice, repeat
from operator import not_
from typing import TypeVar

SAMPLE_ROWS = 20_000  # in the first batch, which shows a table's layout

Cells = Sequence[str]
T = TypeVar("T")


@dataclass(slots=True)
class Row:
    """A line's cells. With none it is a break between sentences or, if `is_mark`, documents."""

    line: int
    cells: Cells
    is_mark: bool = False
    exact: Cells | None = None  # with their spaces, which offsets count


@dataclass
class Batch:
    """Rows that follow one another: the line and the cells of each. The rest goes by line."""

    lines: Sequence[int]
    cells: list[Cells]
    marks: set[int] = field(default_factory=set)
    indented: set[int] = field(default_factory=set)
    exact: dict[int, Cells] = field(default_factory=dict)
    shares_cells: bool = False  # whether most equal cells are one string already, to save memory

    def rows(self) -> Iterator[Row]:
        for line, cells in zip(self.lines, self.cells, strict=True):
            yield Row(line, cells, line in self.marks, self.exact.get(line))

    @cached_property
    def breaks(self) -> list[int]:
        """The places of the rows that have no cells."""
        return list(compress(count(), map(not_, self.cells)))

    def only(self, places: Sequence[int]) -> "Batch":
        lines = [self.lines[place] for place in places]
        return replace(self, lines=lines, cells=[self.cells[place] for place in places])

    def filled(self) -> "Batch":
        lines = list(compress(self.lines, self.cells))
        return replace(self, lines=lines, cells=list(filter(None, self.cells)))

    def without(self, heading: Cells) -> "Batch":
        """Leave out the rows that repeat a heading."""
        forms = list(heading), tuple(heading)
        if not any(form in self.cells for form in forms):
            return self
        return self.only([i for i, cells in enumerate(self.cells) if cells not in forms])


@dataclass(slots=True)
class Run:
    """Filled rows with no break among them. They go on from the last run, unless it `starts` anew.

    Their document is known by how many `marks` come before it, and by its id.
    """

    lines: Sequence[int]
    cells: list[Cells]
    starts: bool
    marks: int
    document_id: str = ""

    def part(self, first: int, stop: int | None, *, starts: bool, document_id: str = "") -> "Run":
        return Run(self.lines[first:stop], self.cells[first:stop], starts, self.marks, document_id)


def in_batches(items: Iterator[T]) -> Iterator[list[T]]:
    """Give a large first batch, and then small ones, which stay in the processor's cache."""
    sizes = chain([SAMPLE_ROWS], repeat(SAMPLE_ROWS // 10))
    return iter(lambda: list(islice(items, next(sizes))), [])


def batched(rows: Iterable[Row]) -> Iterator[Batch]:
    for some in in_batches(iter(rows)):
        batch = Batch([row.line for row in some], [row.cells for row in some])
        batch.marks = {row.line for row in some if row.is_mark}
        batch.exact = {row.line: row.exact for row in some if row.exact}
        yield batch


def sampled(batches: Iterator[Batch]) -> tuple[Batch, Iterator[Batch]]:
    """Give the first batch that has a filled row, or else an empty one, and all from it on."""
    head = next((batch for batch in batches if any(batch.cells)), Batch([], []))
    return head, chain([head], batches)


def sampled_rows(rows: Iterator[Row]) -> tuple[list[Row], Iterator[Row]]:
    """Do as `sampled` does, for a format that goes through its rows one by one."""
    head = next((some for some in in_batches(rows) if any(row.cells for row in some)), [])
    return head, chain(head, rows)


def runs_in(batches: Iterable[Batch]) -> Iterator[Run]:
    marks = 0
    has_break = False
    for batch in batches:
        lines, cells = batch.lines, batch.cells
        first = 0
        for stop in batch.breaks:
            if first < stop:
                yield Run(lines[first:stop], cells[first:stop], has_break, marks)
            marks += lines[stop] in batch.marks
            has_break = True
            first = stop + 1
        if first < len(cells):
            yield Run(lines[first:], cells[first:], has_break, marks)
            has_break = False
