"""Which columns of a table of tokens hold what: by their headings, or else by their content."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from hpner.corpus.reading.headings import named
from hpner.corpus.reading.rows import Cells, Row
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tags import number_in
from hpner.text.schemes import bare_type, parse_tag

_CODE = re.compile(r"[A-Z$]{1,5}|[\W\d_]+")
_POSITION = re.compile(r"\d{1,18}([-.]\d{1,18})?", re.ASCII)
_CHUNK_TAG = re.compile("[BIES]-(NP|VP|PP|ADJP|ADVP|SBAR|PRT|INTJ|NC|VC|PC)")
_NO_TYPE = ("", "O", "_", "-")

Columns = Sequence[Cells]


@dataclass(frozen=True)
class Layout:
    """The index of the column that holds each thing, or None where no column does."""

    width: int
    token: int
    tag: int | None = None  # None where only the tokens count
    type: int | None = None  # if it stands apart from its B or I
    pos: int | None = None
    chunk: int | None = None
    score: int | None = None
    sentence: int | None = None  # an id: a sentence ends where it changes
    document: int | None = None
    number: int | None = None  # the token's: a sentence ends where it starts again


def find_layout(file: SourceFile, heading: Row | None, head: Sequence[Row]) -> Layout:
    """Find the layout of most rows, so that one bad row is reported and changes nothing else."""
    names = heading.cells if heading else []
    filled = [row for row in head if row.cells]
    widths = Counter(len(row.cells) for row in filled)
    width = len(names) or max(widths, key=lambda count: (widths[count], count))
    rows = [row for row in filled if names or len(row.cells) == width]
    columns = [[row.cells[c] if c < len(row.cells) else "" for row in rows] for c in range(width)]

    by_name = {
        kind: next((index for index in named(kind, names) if any(columns[index])), None)
        for kind in ("sentence", "document", "pos", "chunk", "score")
    }
    named_tokens = named("token", names)
    token = named_tokens[0] if named_tokens else _token_column(columns)
    layout = Layout(width, token, **by_name)
    unnamed = [index for index in range(width) if index not in by_name.values()]
    may_hold_labels = [index for index in unnamed if index > token or (names and index < token)]
    labelled = [index for index in may_hold_labels if _holds_labels(file, columns[index])]
    if layout.sentence is None:
        ids = {c: columns[c] for c in (*range(token), *named("id", names)) if c in unnamed}
        layout = _with_ids(layout, ids, rows, {row.line for row in head if not row.cells})

    is_tag_first = not (labelled or names) and _holds_tags(columns[0]) and len(rows) > 2
    ends_in_codes = width == token + 2 and _holds_codes(columns[-1])
    is_token_clear = names or labelled or (ends_in_codes and not is_tag_first)
    if width == 1 or (file.role == "text" and is_token_clear):
        return replace(layout, score=None) if names else _with_grammar(layout, columns, labelled)
    if is_tag_first and width == 2:  # as in the MIT corpora
        return Layout(width, token=1, tag=None if file.role == "text" else 0)
    if is_tag_first:
        raise file.fault(filled[0].line, "the tags come first; put the token first")

    tag = _tag_column(file, filled[0].line, layout, names, columns, labelled)
    layout = replace(layout, tag=tag, type=_type_column(columns, tag, token))
    score = layout.score if names else (layout.type or tag) + 1
    has_scores = score is not None and score < width and _holds_numbers(columns[score])
    layout = replace(layout, score=score if has_scores and file.role == "predictions" else None)
    return layout if names else _with_grammar(layout, columns[:tag], labelled)


def _token_column(columns: Columns) -> int:
    """Find the first column that is no id, number or offset. The last is left for the tag."""
    wordy = [c for c, cells in enumerate(columns[:-1]) if not _holds_positions(cells)] or [0]
    varied = (c for c in wordy if not _repeats(columns[c]) and not _holds_tags(columns[c]))
    return next(varied, wordy[0])


def _with_ids(layout: Layout, ids: dict[int, Cells], rows: list[Row], breaks: set[int]) -> Layout:
    """Find, among the columns that may hold ids, one that numbers tokens and one for sentences."""
    for index, cells in ids.items():
        if _repeats(cells):
            changes = [cell not in ("", above) for above, cell in pairwise(cells)]
            unchanged = (row for row, is_new in zip(rows[1:], changes, strict=True) if not is_new)
            breaks_crossed = sum(row.line - 1 in breaks for row in unchanged)
            # An id that stays the same over most empty rows is a document's, or a source's.
            if sum(changes) >= max(1, breaks_crossed):
                layout = replace(layout, sentence=index)
        elif _holds_positions(cells):
            layout = replace(layout, number=index)
    return layout


def _tag_column(
    file: SourceFile, line: int, layout: Layout, names: Cells, columns: Columns, labelled: list[int]
) -> int:
    """Choose the column of tags. Of two, a name or conlleval's order must say which."""
    role, asked = file.role, file.options.tag_column
    if asked is not None:
        if not 0 < asked <= layout.width or asked - 1 == layout.token:
            raise file.fault(line, f"--tag-column names {asked}, which is no column of tags here")
        return asked - 1
    found = [c for c in labelled if not _holds_chunks(columns[c])] or labelled[-1:]
    predicted = named("predicted", names)
    by_name = [*named("gold", names), *named("tag", names)]
    if role == "predictions" and predicted:
        found = [c for c in predicted if c in labelled] or predicted[:1]
    elif role != "predictions" and names:
        others = [c for c in found if c not in predicted]
        best_named = [c for c in by_name if c in others][:1]
        found = best_named or others or by_name[:1] or found[:1]
    elif role != "reference" or len(found) > 2:  # a column of O alone, before another, is filler
        found = [c for c in found if set(columns[c]) != {"O"} or c == found[-1]]
    if len(found) < 2:
        return next(iter(found or by_name), layout.width - 1)
    # Numbered files put nested mentions last (GermEval), where others put predictions.
    if not names and layout.number is None and len(found) == 2 and role != "gold":
        gold, prediction = found
        if role == "predictions":
            return prediction
        if set(columns[gold]) != {"O"}:
            return gold
    first, last = found[0] + 1, found[-1] + 1
    advice = 'head one "predicted"' if role == "predictions" else f"give --tag-column {first}"
    raise file.fault(line, f"columns {first} and {last} both hold tags; keep one, or {advice}")


def _type_column(columns: Columns, tag: int, token: int) -> int | None:
    """Find the types where B, I or O has a column of its own before them, as spaCy writes it."""
    if tag + 1 in (token, len(columns)) or any(len(cell) > 1 for cell in columns[tag]):
        return None
    pairs = set(zip(columns[tag], columns[tag + 1], strict=True))
    fits = all(type_ in _NO_TYPE if role == "O" else bare_type(type_) for role, type_ in pairs)
    return tag + 1 if fits and any(role != "O" for role, _ in pairs) else None


def _with_grammar(layout: Layout, columns: Columns, labelled: Sequence[int]) -> Layout:
    """Add chunks, and parts of speech, which stand just before the first tags and have letters."""
    pos = min([*labelled, len(columns)]) - 1
    has_pos = pos > layout.token and any(map(str.isalpha, "".join(set(columns[pos]))))
    chunk = next((c for c in labelled if c < len(columns) and _holds_chunks(columns[c])), None)
    return replace(layout, pos=pos if has_pos else None, chunk=chunk)


def _holds_tags(cells: Cells) -> bool:
    """Say whether most cells are tags. `B-ORG/0.9` counts, to be refused and not passed over."""
    counts = Counter(cells)
    tags = (n for text, n in counts.items() if parse_tag(text) or parse_tag(text.partition("/")[0]))
    return 2 * sum(tags) > len(cells)


def _holds_labels(file: SourceFile, cells: Cells) -> bool:
    """Say whether the cells are tags, bare types, or the integers that the user has named."""
    values = set(cells)
    names = file.options.labels or ()
    is_bare = "O" in values and all(value == "O" or bare_type(value) for value in values)
    return _holds_tags(cells) or is_bare or values <= {str(n) for n in range(len(names))}


def _holds_chunks(cells: Cells) -> bool:
    return any(map(_CHUNK_TAG.fullmatch, set(cells)))


def _holds_numbers(cells: Cells) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(number_in(cell) is not None for cell in filled) > len(filled)


def _holds_codes(cells: Cells) -> bool:
    """Say whether the cells are codes, such as parts of speech, and not the words of prose."""
    return all(map(_CODE.fullmatch, set(cells))) or 3 * len(set(cells)) <= len(cells)


def _holds_positions(cells: Cells) -> bool:
    """Say whether the cells are numbers that rise or start again, as tokens do not."""
    found = [int(re.split("[-.]", cell)[-1]) for cell in cells if _POSITION.fullmatch(cell)]
    orderly = sum(after >= before or after <= 1 for before, after in pairwise(found))
    return len(found) > max(1, 0.9 * len(cells)) and orderly >= 0.7 * (len(found) - 1)


def _repeats(cells: Cells) -> bool:
    """Say whether the cells repeat as an id does, on each of its rows or on the first alone."""
    return 2 * sum(cell in ("", above) for above, cell in pairwise(cells)) >= max(len(cells), 4)
