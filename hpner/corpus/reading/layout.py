"""Which columns of a table of tokens hold what: by their headings, or else by their content."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from hpner.corpus.reading.headings import named
from hpner.corpus.reading.rows import Row
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tags import number_in
from hpner.text.schemes import bare_type, parse_tag

_CODE = re.compile(r"[A-Z$]{1,5}|[\W\d_]+")
_POSITION = re.compile(r"\d{1,18}([-.]\d{1,18})?", re.ASCII)
_CHUNK_TAG = re.compile("[BIES]-(NP|VP|PP|ADJP|ADVP|SBAR|PRT|INTJ|NC|VC|PC)")
_NO_TYPE = ("", "O", "_", "-")

Column = list[str]


@dataclass(frozen=True)
class Layout:
    """`tag` is None where only the tokens count, and `type` is for a type apart from its B or I.

    A sentence ends where its `sentence` id changes, or where its tokens' `number` starts again.
    """

    width: int
    token: int
    tag: int | None = None
    type: int | None = None
    pos: int | None = None
    chunk: int | None = None
    score: int | None = None
    sentence: int | None = None
    document: int | None = None
    number: int | None = None


def find_layout(intake: SourceFile, heading: Row | None, head: Sequence[Row]) -> Layout:
    """Go by what most rows hold, so that one bad row is reported and changes nothing else."""
    names = heading.cells if heading else []
    sample = [row for row in head if row.cells]
    widths = Counter(len(row.cells) for row in sample)
    width = len(names) or max(widths, key=lambda count: (widths[count], count))
    regular = [row for row in sample if names or len(row.cells) == width]
    columns = [
        [row.cells[c] if c < len(row.cells) else "" for row in regular] for c in range(width)
    ]
    by_name = {
        kind: next((c for c in named(kind, names) if any(columns[c])), None)
        for kind in ("sentence", "document", "pos", "chunk", "score")
    }
    token = (named("token", names) or [_token_column(columns)])[0]
    labelled = [
        c
        for c in range(0 if names else token + 1, width)
        if c != token and c not in by_name.values() and _holds_labels(intake, columns[c])
    ]
    layout = Layout(width, token, **by_name)
    ids = {c: columns[c] for c in (*range(token), *named("id", names)) if c not in by_name.values()}
    if layout.sentence is None:
        layout = _with_ids(layout, ids, regular, {row.line for row in head if not row.cells})
    is_tag_first = not (labelled or names) and _holds_tags(columns[0]) and len(regular) > 2
    is_closed = width == token + 2 and _holds_codes(columns[-1])
    is_token_clear = names or labelled or (is_closed and not is_tag_first)
    if width == 1 or (intake.role == "text" and is_token_clear):
        return replace(layout, score=None) if names else _with_grammar(layout, columns, labelled)
    if is_tag_first:
        if width == 2:  # as in the MIT corpora
            return Layout(width, token=1, tag=None if intake.role == "text" else 0)
        raise intake.fault(sample[0].line, "the tags come first; put the token first")

    tag = _tag_column(intake, sample[0].line, layout, names, columns, labelled)
    layout = replace(layout, tag=tag, type=_type_column(columns, tag, token))
    score = layout.score if names else (layout.type or tag) + 1
    has_scores = score is not None and score < width and _holds_numbers(columns[score])
    layout = replace(layout, score=score if has_scores and intake.role == "predictions" else None)
    return layout if names else _with_grammar(layout, columns[:tag], labelled)


def _token_column(columns: Sequence[Column]) -> int:
    """The first that is no id, number or offset. The last is left for the tag."""
    wordy = [c for c, cells in enumerate(columns[:-1]) if not _holds_positions(cells)] or [0]
    varied = (c for c in wordy if not _repeats(columns[c]) and not _holds_tags(columns[c]))
    return next(varied, wordy[0])


def _with_ids(
    layout: Layout, ids: dict[int, Column], rows: Sequence[Row], breaks: set[int]
) -> Layout:
    """Of the columns that may hold ids, one may number tokens and one name sentences."""
    for column, cells in ids.items():
        if _repeats(cells):
            is_new = [cell not in ("", above) for above, cell in pairwise(cells)]
            crossed = sum(
                row.line - 1 in breaks and not new
                for row, new in zip(rows[1:], is_new, strict=True)
            )
            # An id that stays the same over most empty rows is a document's, or a source's.
            if sum(is_new) >= max(1, crossed):
                layout = replace(layout, sentence=column)
        elif _holds_positions(cells):
            layout = replace(layout, number=column)
    return layout


def _tag_column(
    intake: SourceFile,
    line: int,
    layout: Layout,
    names: list[str],
    columns: Sequence[Column],
    labelled: list[int],
) -> int:
    """Of two columns of labels, one is taken only where a name or conlleval's order says which."""
    role, asked = intake.role, intake.options.tag_column
    if asked is not None:
        if not 0 < asked <= layout.width or asked - 1 == layout.token:
            raise intake.fault(line, f"--tag-column names {asked}, which is no column of tags here")
        return asked - 1
    found = [c for c in labelled if not _holds_chunks(columns[c])] or labelled[-1:]
    predicted = named("predicted", names)
    by_name = [*named("gold", names), *named("tag", names)]
    if role == "predictions" and predicted:
        found = [c for c in predicted if c in labelled] or predicted[:1]
    elif role != "predictions" and names:
        others = [c for c in found if c not in predicted]
        found = [c for c in by_name if c in others][:1] or others or (by_name or found)[:1]
    elif role != "reference" or len(found) > 2:  # a column of O alone, before another, is filler
        found = [c for c in found if set(columns[c]) != {"O"} or c == found[-1]]
    if len(found) < 2:
        return (found or by_name or [layout.width - 1])[0]
    # Numbered files put nested mentions last (GermEval), where others put predictions.
    if not names and layout.number is None and len(found) == 2 and role != "gold":
        gold, prediction = found
        if role == "predictions":
            return prediction
        if set(columns[gold]) != {"O"}:
            return gold
    first, last = found[0] + 1, found[-1] + 1
    advice = 'head one "predicted"' if role == "predictions" else f"give --tag-column {first}"
    both = f"columns {first} and {last} both hold tags"
    raise intake.fault(line, f"{both}; keep one, or {advice}")


def _type_column(columns: Sequence[Column], tag: int, token: int) -> int | None:
    """As spaCy has them: B, I or O in one column, and the type in the next."""
    if tag + 1 in (token, len(columns)) or any(len(cell) > 1 for cell in columns[tag]):
        return None
    pairs = set(zip(columns[tag], columns[tag + 1], strict=True))
    fits = all(type_ in _NO_TYPE if role == "O" else bare_type(type_) for role, type_ in pairs)
    return tag + 1 if fits and any(role != "O" for role, _ in pairs) else None


def _with_grammar(layout: Layout, columns: Sequence[Column], labelled: Sequence[int]) -> Layout:
    """Parts of speech stand just before the first tags, unless that column has no letters."""
    pos = min([*labelled, len(columns)]) - 1
    has_pos = pos > layout.token and any(map(str.isalpha, "".join(set(columns[pos]))))
    chunk = next((c for c in labelled if c < len(columns) and _holds_chunks(columns[c])), None)
    return replace(layout, pos=pos if has_pos else None, chunk=chunk)


def _holds_tags(cells: Column) -> bool:
    """With a confidence after a slash too, so that such a column is refused and not passed over."""
    counts = Counter(cells)
    tags = (n for text, n in counts.items() if parse_tag(text) or parse_tag(text.partition("/")[0]))
    return 2 * sum(tags) > len(cells)


def _holds_labels(intake: SourceFile, cells: Column) -> bool:
    """Tags, bare types, or the integers that the user has named."""
    values = set(cells)
    names = intake.options.labels or ()
    is_bare = "O" in values and all(value == "O" or bare_type(value) for value in values)
    return _holds_tags(cells) or is_bare or values <= {str(n) for n in range(len(names))}


def _holds_chunks(cells: Column) -> bool:
    return any(map(_CHUNK_TAG.fullmatch, set(cells)))


def _holds_numbers(cells: Column) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(number_in(cell) is not None for cell in filled) > len(filled)


def _holds_codes(cells: Column) -> bool:
    """Such as parts of speech, after the token. Prose must not be cut to its first words."""
    return all(map(_CODE.fullmatch, set(cells))) or 3 * len(set(cells)) <= len(cells)


def _holds_positions(cells: Column) -> bool:
    """Numbers that rise or start again, as tokens that are numbers do not."""
    found = [int(re.split("[-.]", cell)[-1]) for cell in cells if _POSITION.fullmatch(cell)]
    orderly = sum(after >= before or after <= 1 for before, after in pairwise(found))
    return len(found) > max(1, 0.9 * len(cells)) and orderly >= 0.7 * (len(found) - 1)


def _repeats(cells: Column) -> bool:
    """As an id does, whether it is on every row or on its first alone."""
    return 2 * sum(cell in ("", above) for above, cell in pairwise(cells)) >= max(len(cells), 4)
