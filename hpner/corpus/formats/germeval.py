"""GermEval 2014: a token's number, the token, its outer tag and its nested tag."""

import re
from collections.abc import Iterator, Sequence

from hpner.corpus.reading.batches import batched, sampled_rows
from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.rows import first_cells, tab_rows
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tables import read_table
from hpner.text.schemes import parse_tag
from hpner.text.sentences import Sentence

_DATE = re.compile(r"\[\d{4}-\d\d-\d\d\]")


def recognises(head: Sequence[str]) -> bool:
    """Look for the comment with a sentence's source and date, and the first row under it."""
    rows = first_cells(head)
    comment, first = next(rows, [""]), next(rows, [""])
    is_source = comment[0] == "#" and bool(_DATE.fullmatch(comment[-1]))
    return is_source and len(first) == 4 and first[0] == "1" and all(map(parse_tag, first[2:]))


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    """Read both columns of tags, or the one that is asked for. Copies often lack the numbers."""
    head, rows = sampled_rows(tab_rows(lines))
    is_numbered = any(len(row.cells) == 4 and row.cells[0] == "1" for row in head)
    token = 1 if is_numbered else 0
    layout = Layout(token + 3, token, tag=token + 1, nested=token + 2)
    asked = file.options.tag_column
    if asked is not None:
        if asked not in (token + 2, token + 3):
            raise file.fault(None, f"--tag-column names {asked}, which is no column of tags here")
        layout = Layout(token + 3, token, tag=asked - 1)
    words = (row for row in rows if not (is_numbered and row.cells and row.cells[0] == "#"))
    return read_table(file, layout, batched(words))
