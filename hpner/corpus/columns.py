"""Column files: one token a line, and a blank line after each sentence."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from hpner.corpus.layout import Row, find_layout
from hpner.corpus.schemes import iob2_tags, mentions_from_tags, parse_tag
from hpner.corpus.sentences import Sentence
from hpner.errors import InputError, shorten

_DOCUMENT_MARK = re.compile(r'[ \t]*"?(-DOCSTART-|###MEDLINE:|# ?newdoc\b)', re.IGNORECASE)
_KEY_VALUE_COMMENT = re.compile(r"# ?[\w.]+( \w+)? =( |$)")
_QUOTED = re.compile('"([^"]|"")*"')
_TOKEN_HEADINGS = {"token", "tokens", "word", "words", "form", "text"}
_TAG_HEADINGS = {"tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags", "entity"}


def read_columns(path: Path, lines: Sequence[str], *, need_labels: bool) -> list[Sentence]:
    blocks = list(_blocks(lines))
    if not blocks:
        return []
    layout = find_layout(path, [rows for _, rows in blocks], need_labels=need_labels)
    if layout.tag is None and need_labels:
        cause = "missing tag column: expected a token and its tag, parted by spaces or a tab"
        raise InputError.at(path, blocks[0][1][0].line, cause)

    marked = any(marks for marks, _ in blocks)
    numbers = {marks: n for n, marks in enumerate(dict.fromkeys(marks for marks, _ in blocks))}
    sentences = []
    for marks, rows in blocks:
        tokens, tags = zip(*map(layout.read, rows), strict=True)
        document = numbers[marks] if marked else None
        pos, chunk = (
            None if column is None else tuple(sys.intern(row.cells[column]) for row in rows)
            for column in (layout.pos, layout.chunk)
        )
        mentions = mentions_from_tags(tags)
        sentences.append(Sentence(tokens, mentions, document, rows[0].line, None, pos, chunk))
    return sentences


def _blocks(lines: Sequence[str]) -> Iterator[tuple[int, list[Row]]]:
    """Each sentence's rows, with the number of document marks before it."""
    marks, is_first = 0, True
    rows: list[Row] = []
    for number, line in enumerate([*lines, ""], start=1):
        cells = _cells(line)
        is_mark = bool(_DOCUMENT_MARK.match(line))
        if is_mark or not cells:
            if rows:
                yield marks, rows
            rows = []
            marks += is_mark
        elif rows or not _is_comment(line, cells):
            if not (is_first and _is_heading(cells)):
                rows.append(Row(number, cells))
            is_first = False


def _cells(line: str) -> list[str]:
    """Tabs part the columns where there are any, so that a token may hold a space."""
    line = line.rstrip(" \t")
    if "\t" in line:
        cells = [cell.strip(" ") for cell in re.split("\t+", line)]
        # Only where the tag is quoted too: in most files a quotation mark is just a token.
        is_quoted = all(map(_QUOTED.fullmatch, cells))
        return [cell[1:-1].replace('""', '"') for cell in cells] if is_quoted else cells
    return [cell for cell in line.split(" ") if cell]


def _is_comment(line: str, cells: list[str]) -> bool:
    """Only before a sentence's first row; even there, `#` with a tag is a token."""
    if _KEY_VALUE_COMMENT.match(line):
        return True
    return line.startswith("# ") and len(cells) > 2 and not any(map(parse_tag, cells[-2:]))


def _is_heading(cells: list[str]) -> bool:
    names = {cell.lower() for cell in cells}
    has_tag = any(map(parse_tag, cells[1:]))
    return bool(names & _TOKEN_HEADINGS and names & _TAG_HEADINGS) and not has_tag


def column_lines(path: Path, sentences: Iterable[Sentence]) -> Iterator[str]:
    """Token, tab and IOB2 tag. `path` is the sentences' own file, for messages."""
    document = None
    for sentence in sentences:
        if sentence.document != document:
            document = sentence.document
            yield from ("-DOCSTART-\tO", "")
        for token, tag in zip(sentence.tokens, iob2_tags(sentence), strict=True):
            line = f"{token}\t{tag}"
            if _cells(line) != [token, tag] or re.search("[\r\n]", line):
                cause = f"a column file cannot hold the white space in {shorten(line)}"
                raise InputError.at(path, sentence.line, cause)
            yield line
        yield ""
