"""Rows with a token on each, as sentences, once a format has said which column holds what."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain, islice
from typing import NamedTuple

from hpner.corpus.reading.breaks import lacks_breaks, with_breaks
from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.rows import SAMPLE_ROWS, Row
from hpner.corpus.reading.source_file import MOST_TOKENS, SourceFile
from hpner.corpus.reading.spans import settle_mentions
from hpner.corpus.reading.tags import TagReader, number_in
from hpner.system.errors import shorten
from hpner.text.schemes import Tag, parse_tag
from hpner.text.sentences import Mention, Sentence

_FEWEST_LONE_TOKENS = 6


class _Document(NamedTuple):
    """A document, which is known by how many marks come before it, and by its id."""

    marks: int = 0
    id: str = ""


_Block = tuple[_Document, list[Row]]  # one sentence's rows


def sampled(rows: Iterator[Row]) -> list[Row]:
    """Take the first rows, among which is a filled one if the file has any."""
    samples = iter(lambda: list(islice(rows, SAMPLE_ROWS)), [])
    return next((sample for sample in samples if any(row.cells for row in sample)), [])


def read_table(
    file: SourceFile,
    layout: Layout,
    rows: Iterator[Row],
    *,
    may_be_short: bool = False,
    ends_sentence: Callable[[Row], bool] | None = None,
) -> Iterator[Sentence]:
    """Make sentences of rows. `ends_sentence` is for a format that flags each one's last row."""
    head = sampled(rows)
    first_line = next((row.line for row in head if row.cells), 1)
    checked = _checked(file, layout, chain(head, rows), may_be_short=may_be_short)
    reader = TagReader(file)
    if ends_sentence or lacks_breaks(layout, head):
        checked = with_breaks(file, layout, reader, checked, ends_sentence)
    has_marks = any(row.is_mark for row in head)
    numbers: dict[_Document, int] = {}
    count = 0
    longest: tuple[str, ...] = ()
    for document, block in _blocks(file, layout, checked):
        number = numbers.setdefault(document, len(numbers))
        is_marked = has_marks or document != _Document()
        sentence = _sentence(file, layout, reader, block, number if is_marked else None)
        if not sentence.tokens:
            continue
        count += 1
        longest = max(longest, sentence.tokens, key=len)
        yield sentence
    reader.finish()
    if layout.outside != "O" and layout.tag is not None:
        file.note(f"columns in which {layout.outside} is read as the tag O", None)
    if count == 1 and "." in longest[:-1]:
        what = "no empty row or id marks a sentence's end, so all rows form one sentence"
        file.note(what, None, len(longest))
    if count >= _FEWEST_LONE_TOKENS and reader.repaired and len(longest) == 1:
        cause = "an empty line follows every token; keep only those that end sentences"
        raise file.fault(first_line, cause)


def _checked(
    file: SourceFile, layout: Layout, rows: Iterable[Row], *, may_be_short: bool
) -> Iterator[Row]:
    """Fill up the rows that may be short, and refuse those that do not fit the layout."""
    width, token = layout.width, layout.token
    has_flush_rows = False
    for row in rows:
        cells = row.cells
        if not (cells and row.is_indented):
            has_flush_rows = has_flush_rows or bool(cells)
        elif has_flush_rows and token == 0 and len(cells) == width - 1 and parse_tag(cells[-1]):
            cells.insert(0, "")  # its token is a space
        if cells and len(cells) != width:
            # An O may have no confidence, and a row's last cells are left out if they are empty.
            is_excused = may_be_short or len(cells) in (layout.score, layout.type)
            if not (is_excused and (layout.tag or 0) < len(cells) < width):
                raise file.fault(row.line, _wrong_width(cells, width))
            cells += [""] * (width - len(cells))
        if cells and "\n" in cells[token]:
            cause = 'a quotation mark is not closed; in CSV, the token " is written """"'
            raise file.fault(row.line, cause)
        yield row


def _wrong_width(cells: list[str], width: int) -> str:
    found = f"{shorten(' '.join(cells))} has {len(cells)}"
    if len(cells) > width:
        return f"too many columns: {found} where other rows have {width}"
    has_tag = len(cells) > 1 and parse_tag(cells[-1])
    missing = "missing column" if has_tag else "missing tag column"
    return f"{missing}: {found} of the {width} columns of other rows"


def _blocks(file: SourceFile, layout: Layout, rows: Iterable[Row]) -> Iterator[_Block]:
    """Group rows into sentences, by empty rows, ids or the tokens' numbers."""
    block: list[Row] = []
    document = _Document()
    marks, document_id, sentence_id = 0, "", ""
    position = -1
    has_break = False
    has_ids = {layout.document, layout.sentence, layout.number} != {None}
    for row in rows:
        if not row.cells:
            if row.is_mark:
                marks += 1
            has_break = True
            continue
        if not (has_ids or has_break) and len(block) < MOST_TOKENS:  # most rows of most files
            block.append(row)
            continue
        # Where sentences have ids, an empty row is only spacing.
        starts = (has_break and layout.sentence is None) or marks != document.marks
        if layout.document is not None and row.cells[layout.document] not in ("", document_id):
            starts = True
            document_id = row.cells[layout.document]
        if layout.sentence is not None and row.cells[layout.sentence] not in ("", sentence_id):
            starts = True
            sentence_id = row.cells[layout.sentence]
        digits = "" if layout.number is None else row.cells[layout.number][:18]
        if digits.isdecimal():
            starts = starts or int(digits) < position
            position = int(digits)
        if has_break and block and not starts:
            file.note("empty rows inside a sentence, passed over", row.line - 1)
        if starts and block:
            yield document, block
            block = []
        if not block:
            document = _Document(marks, document_id)
        has_break = False
        block.append(row)
        file.check_length(block[0].line, len(block))
    if block:
        yield document, block


def _sentence(
    file: SourceFile, layout: Layout, reader: TagReader, rows: list[Row], document: int | None
) -> Sentence:
    columns = list(zip(*[row.cells for row in rows], strict=True))

    def column(index: int | None) -> tuple[str, ...] | None:
        return None if index is None else tuple(map(sys.intern, columns[index]))

    mentions: tuple[Mention, ...] = ()
    if layout.tag is not None:
        texts = list(columns[layout.tag])
        if layout.outside != "O":
            texts = ["O" if text == layout.outside else text for text in texts]
        if layout.type is not None:
            pairs = zip(texts, columns[layout.type], strict=True)
            texts = ["O" if role == "O" else f"{role}-{type_}" for role, type_ in pairs]
        tags = [reader.parse(text, row.line) for text, row in zip(texts, rows, strict=True)]
        scores = None if layout.score is None else _scores(file, layout.score, rows, tags)
        lines = [row.line for row in rows]
        mentions = reader.mentions(tags, scores, lines)
        if layout.nested is not None:
            inner = [reader.parse(row.cells[layout.nested], row.line) for row in rows]
            mentions += reader.mentions(inner, None, lines)
            mentions = settle_mentions(file, mentions, lines[0])
    tokens = column(layout.token) or ()
    pos, chunk = column(layout.pos), column(layout.chunk)
    sentence = Sentence(tokens, mentions, document, rows[0].line, pos=pos, chunk=chunk)
    return _without_blank_tokens(file, sentence, rows) if "" in tokens else sentence


def _without_blank_tokens(file: SourceFile, sentence: Sentence, rows: list[Row]) -> Sentence:
    """Leave out the spaces that a file of characters has rows for. Their tags have counted."""
    tokens = sentence.tokens
    blank_line = rows[tokens.index("")].line
    file.note("rows whose token is a space or empty, left out", blank_line, tokens.count(""))
    kept_before = [0, *accumulate(map(bool, tokens))]
    mentions = []
    for mention in sentence.mentions:
        first, stop = kept_before[mention.first], kept_before[mention.last + 1]
        if first == stop:
            raise file.fault(rows[mention.first].line, "the token column is empty, in a mention")
        mentions.append(replace(mention, first=first, last=stop - 1))

    def kept(cells: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return cells and tuple(cell for cell, token in zip(cells, tokens, strict=True) if token)

    sentence = replace(sentence, pos=kept(sentence.pos), chunk=kept(sentence.chunk))
    return replace(sentence, tokens=kept(tokens) or (), mentions=tuple(mentions))


def _scores(file: SourceFile, column: int, rows: list[Row], tags: list[Tag]) -> list[float]:
    scores = [number_in(row.cells[column]) for row in rows]
    for row, tag, score in zip(rows, tags, scores, strict=True):
        if score is None and tag.role != "O":
            cause = f"the confidence {shorten(row.cells[column])} is not a number"
            raise file.fault(row.line, cause)
    return [score or 0.0 for score in scores]
