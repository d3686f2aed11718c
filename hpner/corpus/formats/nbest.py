"""NCRF++'s n-best lists: a column of tags for each reading, under a comment with their chances."""

import re
from collections.abc import Iterator, Sequence

from hpner.corpus.reading.batches import Row, batched
from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tables import read_table
from hpner.text.sentences import Sentence

_CHANCES = re.compile(r"#(\s+[01]\.\d+){2,}\s*")


def recognises(head: Sequence[str]) -> bool:
    comment, first, *_ = *(line for line in head if line.strip()), "", ""
    return bool(_CHANCES.fullmatch(comment)) and len(first.split()) == len(comment.split())


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    """Read the best reading, which is the first."""

    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines, start=1):
            if _CHANCES.fullmatch(line):
                file.note("sentences whose less likely readings are left out", number)
            else:
                yield Row(number, line.split()[:2])

    return read_table(file, Layout(2, token=0, tag=1), batched(rows()))
