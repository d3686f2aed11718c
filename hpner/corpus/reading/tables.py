"""Rows with a token on each, as sentences, once a format has said which column holds what."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from hpner.corpus.reading.batches import Batch, Cells, Run, runs_in, sampled
from hpner.corpus.reading.breaks import by_ids, lacks_breaks, whole_sentences, with_breaks
from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.marks import marks_documents
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import settle_mentions
from hpner.corpus.reading.tags import TagReader, number_in
from hpner.corpus.reading.widths import at_full_width
from hpner.system.errors import shorten
from hpner.text.schemes import Tag
from hpner.text.sentences import Mention, Sentence

_FEWEST_LONE_TOKENS = 6
_BEFORE_THE_MARKS = "sentences that come long before the first mark of a document, and are in none"


def read_table(
    file: SourceFile,
    layout: Layout,
    batches: Iterator[Batch],
    *,
    may_be_short: bool = False,
    ends_sentence: Callable[[Cells], bool] | None = None,
) -> Iterator[Sentence]:
    """Make sentences of rows. `ends_sentence` is for a format that flags each one's last row."""
    head, batches = sampled(batches)
    first_line = next((row.line for row in head.rows() if row.cells), 1)
    reader = TagReader(file)
    runs = runs_in(at_full_width(file, layout, batches, may_be_short=may_be_short))
    if ends_sentence or lacks_breaks(layout, head):
        runs = with_breaks(file, layout, reader, runs, ends_sentence)
    if {layout.document, layout.sentence, layout.number} != {None}:
        runs = by_ids(file, layout, runs)
    share = tuple if head.shares_cells else _interned
    has_marks = bool(head.marks) or marks_documents(file)
    numbers: dict[tuple[int, str], int] = {}
    count = 0
    longest: tuple[str, ...] = ()
    for run in whole_sentences(file, runs):
        number = numbers.setdefault((run.marks, run.document_id), len(numbers))
        if run.marks and not has_marks:
            has_marks = True
            file.note(_BEFORE_THE_MARKS, first_line, count)
        is_marked = has_marks or run.document_id
        sentence = _sentence(file, layout, reader, run, number if is_marked else None, share)
        if len(sentence.tokens) > len(longest):
            longest = sentence.tokens
        if sentence.tokens:
            count += 1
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


def _interned(cells: Cells) -> tuple[str, ...]:
    return tuple(map(sys.intern, cells))


def _sentence(
    file: SourceFile,
    layout: Layout,
    reader: TagReader,
    run: Run,
    document: int | None,
    share: Callable[[Cells], tuple[str, ...]],
) -> Sentence:
    columns = list(zip(*run.cells))  # noqa: B905, since the widths are checked and `strict` is slow
    mentions = _mentions(file, layout, reader, run.lines, columns)
    tokens = share(columns[layout.token])
    pos = None if layout.pos is None else share(columns[layout.pos])
    chunk = None if layout.chunk is None else share(columns[layout.chunk])
    sentence = Sentence(tokens, mentions, document, run.lines[0], None, pos, chunk)
    return sentence if all(tokens) else _without_blank_tokens(file, sentence, run.lines)


def _mentions(
    file: SourceFile,
    layout: Layout,
    reader: TagReader,
    lines: Sequence[int],
    columns: Sequence[Cells],
) -> tuple[Mention, ...]:
    if layout.tag is None:
        return ()
    texts = columns[layout.tag]
    if layout.outside != "O":
        texts = ["O" if text == layout.outside else text for text in texts]
    if layout.type is not None:
        pairs = zip(texts, columns[layout.type], strict=True)
        texts = ["O" if role == "O" else f"{role}-{type_}" for role, type_ in pairs]
    tags = reader.parse_all(texts, lines)
    scores = None if layout.score is None else _scores(file, columns[layout.score], lines, tags)
    mentions = reader.mentions(tags, scores, lines)
    if layout.nested is None:
        return mentions
    inner = reader.mentions(reader.parse_all(columns[layout.nested], lines), None, lines)
    return settle_mentions(file, mentions + inner, lines[0])


def _without_blank_tokens(file: SourceFile, sentence: Sentence, lines: Sequence[int]) -> Sentence:
    """Leave out the spaces that a file of characters has rows for. Their tags have counted."""
    tokens = sentence.tokens
    blank_line = lines[tokens.index("")]
    file.note("rows whose token is a space or empty, left out", blank_line, tokens.count(""))
    kept_before = [0, *accumulate(map(bool, tokens))]
    mentions = []
    for mention in sentence.mentions:
        first, stop = kept_before[mention.first], kept_before[mention.last + 1]
        if first == stop:
            raise file.fault(lines[mention.first], "the token column is empty, in a mention")
        mentions.append(replace(mention, first=first, last=stop - 1))

    def kept(cells: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return cells and tuple(cell for cell, token in zip(cells, tokens, strict=True) if token)

    sentence = replace(sentence, pos=kept(sentence.pos), chunk=kept(sentence.chunk))
    return replace(sentence, tokens=kept(tokens) or (), mentions=tuple(mentions))


def _scores(file: SourceFile, cells: Cells, lines: Sequence[int], tags: list[Tag]) -> list[float]:
    """Read the confidences of the tokens in mentions. No other counts."""
    scores = [0.0] * len(cells)
    for place, tag in enumerate(tags):
        if tag.role != "O":
            score = number_in(cells[place])
            if score is None:
                cause = f"the confidence {shorten(cells[place])} is not a number"
                raise file.fault(lines[place], cause)
            scores[place] = score
    return scores
