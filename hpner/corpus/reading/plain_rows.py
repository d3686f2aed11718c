"""The rows of a table whose cells are parted by spaces or tabs, so that each row is one line."""

import re
from collections.abc import Callable, Iterator
from itertools import filterfalse

from hpner.corpus.reading.batches import Batch, Cells, in_batches
from hpner.corpus.reading.comments import RowPattern
from hpner.corpus.reading.marks import DOCUMENT_MARK
from hpner.corpus.reading.source_file import SourceFile

RANGE_ROWS = "rows that stand for several words or for none, left out"
_LINES_OF_A_PATTERN = 500
_MOST_LINES_KEPT = 50_000
# Lines of which any way to split them gives the words: they have no quotes, marks or empty cells.
_USUAL_LINE_OF_TABS = re.compile(r'[^\s"#-][^\s"]*+(?:\t[^\s"]++)*+\n')
_USUAL_LINE = re.compile(r'[^\s"#-][^\s"]*+(?:(?: (?!-X- _ )[^\s"]++)++|(?:\t[^\s"]++)*+)\n')
_MAY_OPEN_A_COMMENT = re.compile(r'[ \t"]*#')

Split = Callable[[str], list[str]]


class _KnownLines:
    """The cells of each line, which is split only once, since most lines of a corpus are repeats.

    It also gathers the few lines that need a closer look.
    """

    def __init__(self, split: Split) -> None:
        self._split = split
        self._usual = _USUAL_LINE if split("a b") == ["a", "b"] else _USUAL_LINE_OF_TABS
        self.cells: dict[str, Cells] = {}
        self.marks: set[str] = set()
        self.indented: set[str] = set()
        self.like_comments: set[str] = set()

    def learn(self, lines: list[str]) -> int:
        """Split the lines that are new, and count them."""
        new = set(filterfalse(self.cells.__contains__, lines))
        usual = list(filter(self._usual.fullmatch, new))
        self.cells.update(zip(usual, map(tuple, map(str.split, usual)), strict=True))
        for line in new.difference(usual):
            is_mark = DOCUMENT_MARK.match(line)
            self.cells[line] = () if is_mark else tuple(self._split(line))
            if is_mark:
                self.marks.add(line)
            elif line[:1] == " ":
                self.indented.add(line)
            if _MAY_OPEN_A_COMMENT.match(line):
                self.like_comments.add(line)
        return len(new)


def plain_batches(
    file: SourceFile, lines: Iterator[str], split: Split, done: int
) -> Iterator[Batch]:
    """Give the rows of the lines, of which `done` came before these."""
    known = _KnownLines(split)
    pattern = None
    is_between_sentences = True
    for texts in in_batches(lines):
        sample = texts[:_LINES_OF_A_PATTERN]
        pattern = pattern or RowPattern.of([(line, split(line)) for line in sample])
        if len(known.cells) > _MOST_LINES_KEPT:
            known = _KnownLines(split)
        numbers = range(done + 1, done + 1 + len(texts))
        done += len(texts)
        are_mostly_repeats = 2 * known.learn(texts) < len(texts)
        cells = list(map(known.cells.__getitem__, texts))
        batch = Batch(numbers, cells, shares_cells=are_mostly_repeats)
        batch.marks = {numbers[place] for place in batch.breaks if texts[place] in known.marks}
        if known.indented:
            numbered = zip(numbers, texts, strict=True)
            batch.indented = {number for number, line in numbered if line in known.indented}
        may_have_comments = known.like_comments and not known.like_comments.isdisjoint(texts)
        if pattern.is_numbered or may_have_comments:
            batch = _without_comments(file, pattern, batch, texts, is_between_sentences)
        if batch.cells:
            is_between_sentences = not batch.cells[-1]
            yield batch


def _without_comments(
    file: SourceFile, pattern: RowPattern, batch: Batch, texts: list[str], is_between: bool
) -> Batch:
    """Leave out the comments between sentences, and a numbered file's rows that are no word."""
    kept = []
    for place, cells in enumerate(batch.cells):
        if pattern.is_numbered and cells and pattern.is_no_word(cells):
            file.note(RANGE_ROWS, batch.lines[place])
        elif not (is_between and pattern.is_comment(texts[place], cells)):
            kept.append(place)
            is_between = not cells
    return batch.only(kept)
