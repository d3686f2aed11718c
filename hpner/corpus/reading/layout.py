"""Which columns of a table of tokens hold what: by their headings, or else by their content."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, zip_longest

from hpner.corpus.reading.batches import Batch, Cells, Row
from hpner.corpus.reading.headings import column_named, named
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tags import number_in
from hpner.text.schemes import OUTSIDE, TYPELESS, bare_type, mentions_from_tags, parse_tag

_CODE = re.compile(r"[A-Z$]{1,5}|[\W\d_]+")
_POSITION = re.compile(r"\d{1,18}([-.]\d{1,18})?", re.ASCII)
_CHUNK_TAG = re.compile("[BIES]-(NP|VP|PP|ADJP|ADVP|SBAR|PRT|INTJ|NC|VC|PC)")
_NO_TYPE = ("", "O", "_", "-")
_SIGNS_FOR_O = {"0", "-", "_", "*"}
_FEWEST_TO_SHOW_NESTING = 10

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
    nested: int | None = None  # a second column of tags, for mentions inside the first's
    outside: str = "O"  # the sign for a token that is in no mention


def find_layout(file: SourceFile, heading: Row | None, head: Batch) -> Layout:
    """Find the layout of most rows, so that one bad row is reported and changes nothing else."""
    names = heading.cells if heading else []
    rows = head.filled()
    line = rows.lines[0]
    widths = Counter(map(len, rows.cells))
    width = len(names) or max(widths, key=lambda count: (widths[count], count))
    if not names and len(widths) > 1:
        rows = rows.only([place for place, cells in enumerate(rows.cells) if len(cells) == width])
    columns: list[Cells] = list(islice(zip_longest(*rows.cells, fillvalue=""), width))
    columns += [[""] * len(rows.cells)] * (width - len(columns))

    signs = [_sign_for_o(file, cells) for cells in columns]
    for index, sign in enumerate(signs):
        if sign != "O":
            columns[index] = ["O" if cell == sign else cell for cell in columns[index]]
    asked = _asked_columns(file, names, width, line)

    by_name = {
        kind: next((index for index in named(kind, names) if any(columns[index])), None)
        for kind in ("sentence", "document", "pos", "chunk", "score")
    }
    by_name |= {kind: asked[kind] for kind in by_name if kind in asked}
    named_tokens = [asked["tokens"]] if "tokens" in asked else named("token", names)
    token = named_tokens[0] if named_tokens else _token_column(columns)
    if not named_tokens and (token in by_name.values() or _are_only_tags(columns, token)):
        advice = "add one, or name the columns, as in --keys tokens=1,tags=1,predictions=2"
        raise file.fault(line, f"no column holds tokens; {advice}")
    sentence, document, pos, chunk, score = by_name.values()
    layout = Layout(width, token, None, None, pos, chunk, score, sentence, document)
    unnamed = [index for index in range(width) if index not in by_name.values()]
    may_hold_labels = [index for index in unnamed if index > token or (names and index < token)]
    labelled = [index for index in may_hold_labels if _holds_labels(file, columns[index])]
    if layout.sentence is None:
        ids = {c: columns[c] for c in (*range(token), *named("id", names)) if c in unnamed}
        layout = _with_ids(layout, ids, rows.lines, {head.lines[i] for i in head.breaks})

    is_tag_first = (
        not (labelled or names or asked) and _holds_tags(columns[0]) and len(rows.lines) > 2
    )
    ends_in_codes = width == token + 2 and _holds_codes(columns[-1])
    is_token_clear = names or asked or labelled or (ends_in_codes and not is_tag_first)
    if width == 1 or (file.role == "text" and is_token_clear):
        return replace(layout, score=None) if names else _with_grammar(layout, columns, labelled)
    if is_tag_first and width == 2:  # as in the MIT corpora
        return Layout(width, token=1, tag=None if file.role == "text" else 0)
    if is_tag_first:
        raise file.fault(line, "the tags come first; put the token first")

    tag, nested = asked.get("tags"), asked.get("nested")
    if tag is None:
        tag, nested = _tag_columns(file, line, layout, names, columns, labelled)
    layout = replace(layout, tag=tag, nested=nested, type=_type_column(columns, tag, token))
    layout = replace(layout, outside=signs[tag])
    score = layout.score if names or "score" in asked else (layout.type or tag) + 1
    has_scores = score is not None and score < width and _holds_numbers(columns[score])
    layout = replace(layout, score=score if has_scores and file.role == "predictions" else None)
    return layout if names else _with_grammar(layout, columns[:tag], labelled)


def _asked_columns(file: SourceFile, names: Cells, width: int, line: int) -> dict[str, int]:
    """Find the columns that --keys names. Numbers are the gold's, unless predictions are named."""
    parts = ("tokens", "nested", "sentence", "document", "score")
    keys = {part: file.keys.get(part) for part in parts}
    if file.role != "text":
        keys["tags"] = file.labels_key
    if file.role == "predictions" and "predictions" not in file.keys:
        keys = {part: key for part, key in keys.items() if key and not key.isdecimal()}
        keys.pop("tags", None)  # the gold's, which may stand beside the predictions
    asked = {}
    for part, key in keys.items():
        column = column_named(key, names, width) if key else None
        if column is not None:
            asked[part] = column
        elif key and part != "score":  # which may be a span's
            file.lacks_key(key, line)
    return asked


def _sign_for_o(file: SourceFile, cells: Cells) -> str:
    """Find what stands for O, in a column whose other cells are all tags with types."""
    if not (cells[0] in _SIGNS_FOR_O or _has_type(cells[0])):  # which is quicker to see
        return "O"
    values = set(cells)
    signs = values & _SIGNS_FOR_O
    others = values - signs
    is_clear = len(signs) == 1 and others and all(map(_has_type, others))
    return signs.pop() if is_clear and not file.options.labels else "O"


def _has_type(cell: str) -> bool:
    tag = parse_tag(cell)
    return tag is not None and tag.type not in ("", TYPELESS)


def _are_only_tags(columns: Columns, token: int) -> bool:
    values = set(columns[token])
    is_tags = "O" in values and any(map(_has_type, values)) and all(map(parse_tag, values))
    return is_tags and len(columns) > 1 and _holds_tags(columns[token + 1])


def _token_column(columns: Columns) -> int:
    """Find the first column that is no id, number or offset. The last is left for the tag."""
    wordy = [c for c, cells in enumerate(columns[:-1]) if not _holds_positions(cells)] or [0]
    varied = (c for c in wordy if not _repeats(columns[c]) and not _holds_tags(columns[c]))
    return next(varied, wordy[0])


def _with_ids(
    layout: Layout, ids: dict[int, Cells], lines: Sequence[int], breaks: set[int]
) -> Layout:
    """Find, among the columns that may hold ids, one that numbers tokens and one for sentences."""
    for index, cells in ids.items():
        if _repeats(cells):
            changes = [cell not in ("", above) for above, cell in pairwise(cells)]
            unchanged = (
                line for line, is_new in zip(lines[1:], changes, strict=True) if not is_new
            )
            breaks_crossed = sum(line - 1 in breaks for line in unchanged)
            # An id that stays the same over most empty rows is a document's, or a source's.
            if sum(changes) >= max(1, breaks_crossed):
                layout = replace(layout, sentence=index)
        elif _holds_positions(cells):
            layout = replace(layout, number=index)
    return layout


def _tag_columns(
    file: SourceFile, line: int, layout: Layout, names: Cells, columns: Columns, labelled: list[int]
) -> tuple[int, int | None]:
    """Choose the column of tags, and that of nested ones if there is one.

    Of two columns, a name, their nesting or conlleval's order must say which is which.
    """
    role, asked = file.role, file.options.tag_column
    if asked is not None:
        if not 0 < asked <= layout.width or asked - 1 == layout.token:
            raise file.fault(line, f"--tag-column names {asked}, which is no column of tags here")
        return asked - 1, None
    found = [c for c in labelled if not _holds_chunks(columns[c])] or labelled[-1:]
    if any(_has_type(cell) for c in found for cell in set(columns[c])):
        found = [c for c in found if not _holds_word_edges(columns[c])]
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
        return next(iter(found or by_name), layout.width - 1), None
    first, last = found[0] + 1, found[-1] + 1
    nested_count = _nested_count(columns[first - 1], columns[last - 1]) if len(found) == 2 else 0
    if nested_count and file.options.overlaps:
        file.note(f"columns of tags that are read as nested mentions (column {last})", None)
        return first - 1, last - 1
    if nested_count >= _FEWEST_TO_SHOW_NESTING:
        cause = f"column {last} holds mentions that are nested in those of column {first}"
        advice = "keep both with --overlaps keep, or the outer ones with --overlaps longest"
        raise file.fault(line, f"{cause}; {advice}")
    # Numbered files put nested mentions last (GermEval), where others put predictions.
    if not names and layout.number is None and len(found) == 2 and role != "gold":
        gold, prediction = found
        if role == "predictions":
            return prediction, None
        if set(columns[gold]) != {"O"}:
            return gold, None
    advice = f"--keys predictions={last}" if role == "predictions" else f"--tag-column {first}"
    cause = f"columns {first} and {last} both hold tags"
    raise file.fault(line, f"{cause}; keep one, or name it, as in {advice}")


def _nested_count(outer: Cells, inner: Cells) -> int:
    """Count the inner column's mentions if they lie in the outer's and are mostly shorter.

    Predictions beside their gold do neither, and give 0.
    """
    outer_tags, inner_tags = ([parse_tag(c) or OUTSIDE for c in cells] for cells in (outer, inner))
    mentions = mentions_from_tags(inner_tags)
    strays = sum(OUTSIDE in outer_tags[m.first : m.last + 1] for m in mentions)
    extents = {(m.first, m.last) for m in mentions_from_tags(outer_tags)}
    copies = sum((m.first, m.last) in extents for m in mentions)  # of any type, in any spelling
    return len(mentions) if 50 * strays <= len(mentions) and 2 * copies <= len(mentions) else 0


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
    others = 0
    for text, count in counts.most_common():
        if not (parse_tag(text) or parse_tag(text.partition("/")[0])):
            others += count
        if 2 * others >= len(cells):
            break
    return 2 * others < len(cells)


def _holds_labels(file: SourceFile, cells: Cells) -> bool:
    """Say whether the cells are tags, bare types, or the integers that the user has named."""
    values = set(cells)
    names = file.options.labels or ()
    types = values - {"O", "o"}
    is_bare = types != values and all(map(bare_type, types))
    return _holds_tags(cells) or is_bare or values <= {str(n) for n in range(len(names))}


def _holds_word_edges(cells: Cells) -> bool:
    """Say whether the cells are tags with no type, which show where the words of Chinese end."""
    values = set(cells)
    return values != {"O"} and all(len(value) == 1 for value in values)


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
    if 10 * sum(map(str.isalpha, cells)) >= len(cells):  # which is quicker to see
        return False
    numbers = list(filter(_POSITION.fullmatch, cells))
    if len(numbers) <= max(1, 0.9 * len(cells)):
        return False
    found = [int(cell.replace(".", "-").rpartition("-")[2]) for cell in numbers]
    orderly = sum(after >= before or after <= 1 for before, after in pairwise(found))
    return orderly >= 0.7 * (len(found) - 1)


def _repeats(cells: Cells) -> bool:
    """Say whether the cells repeat as an id does, on each of its rows or on the first alone."""
    repeats = [cell for above, cell in pairwise(cells) if cell == above or not cell]
    return 2 * len(repeats) >= max(len(cells), 4)
