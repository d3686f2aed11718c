"""CoNLL-U and CoNLL-U Plus, with the tags in a column or under a key of MISC."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat

from hpner.corpus.reading.batches import Cells, Row, batched, sampled_rows
from hpner.corpus.reading.comments import RANGE_OR_EMPTY_NODE
from hpner.corpus.reading.headings import column_named, is_named
from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.rows import first_cells, tab_rows
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tables import read_table
from hpner.system.errors import in_words
from hpner.text.schemes import bare_type, parse_tag
from hpner.text.sentences import Sentence

_STANDARD = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_DECLARATION = "# global.columns"
_UNSET = ("_", "*", "")

_TagOf = Callable[[Cells], str]  # it gives "" where a row has no tag


def recognises(head: Sequence[str]) -> bool:
    for cells in first_cells(head):
        if cells[0].startswith(_DECLARATION):
            return "FORM" in " ".join(cells).split()
        if not cells[0].startswith("#"):
            has_head = len(cells) == len(_STANDARD) and (cells[6].isdecimal() or cells[6] == "_")
            return has_head and cells[0].partition("-")[0] in ("1", "1.0")
    return False


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    head, rows = sampled_rows(tab_rows(lines))
    comments = (" ".join(row.cells) for row in head)
    declared = next((text for text in comments if text.startswith(_DECLARATION)), "")
    names = declared.partition("=")[2].split() or _STANDARD
    words = [row for row in head if row.cells and not _is_comment(names, row.cells)]
    if not words:
        return iter(())
    if "FORM" not in names:
        raise file.fault(1, "global.columns names no FORM, which is the column of tokens")
    for row in words:
        _check_width(file, names, row)
    tag_of = (lambda _: "") if file.role == "text" else _tag_source(file, names, words)
    columns = (names.index(name) for name in ("UPOS", "XPOS") if name in names)
    pos = next((c for c in columns if words[0].cells[c] not in _UNSET), None)
    if pos is not None and parse_tag(words[0].cells[pos]):  # the tags have taken its place
        pos = None
    layout = Layout(3, token=0, tag=1, pos=None if pos is None else 2)
    return read_table(file, layout, batched(_words(file, names, rows, tag_of, pos or 0)))


def _is_comment(names: Cells, cells: Cells) -> bool:
    return cells[0].startswith("#") and (names[0] == "ID" or len(cells) != len(names))


def _check_width(file: SourceFile, names: Cells, row: Row) -> None:
    if len(row.cells) == 1 and len(row.cells[0].split()) == len(names):  # its tabs became spaces
        row.cells = row.cells[0].split()
    if len(row.cells) != len(names):
        cause = f"this row has {len(row.cells)} columns, and not the {len(names)} of CoNLL-U"
        raise file.fault(row.line, f"{cause}, {' '.join(names)}; or give --format columns")


def _words(
    file: SourceFile, names: Cells, rows: Iterable[Row], tag_of: _TagOf, pos: int
) -> Iterator[Row]:
    """Give each word's token, tag and part of speech. One with no tag takes that of its range."""
    form = names.index("FORM")
    inherited: Iterator[str] = iter(())
    for row in rows:
        if not row.cells:
            inherited = iter(())
            yield row
        elif not _is_comment(names, row.cells):
            _check_width(file, names, row)
            cells = row.cells
            if names[0] != "ID" or not RANGE_OR_EMPTY_NODE.fullmatch(cells[0]):
                tag_of_range = next(inherited, "O")
                yield Row(row.line, [cells[form], tag_of(cells) or tag_of_range, cells[pos]])
            elif "-" in cells[0]:
                first, last = (int(number[:9]) for number in cells[0].split("-"))
                inherited = _spread(tag_of(cells) or "O", last - first + 1)
        elif row.cells[0].lstrip("# ").startswith("newdoc"):
            yield Row(row.line, [], is_mark=True)


def _spread(text: str, count: int) -> Iterator[str]:
    """Give the tags of the words that one tagged token stands for."""
    tag = parse_tag(text)
    if tag is None or tag.role == "O" or count < 2:
        return repeat(text, count)
    first = "B" if tag.role in "BS" else "I"
    last = "E" if tag.role in "ES" else "I"
    return (f"{role}-{tag.type}" for role in chain(first, repeat("I", count - 2), last))


def _tag_source(file: SourceFile, names: Cells, words: Sequence[Row]) -> _TagOf:
    """Find the one column, or key of MISC, that holds tags."""
    line = words[0].line
    sources = {name: _in_column(c) for c, name in enumerate(names) if name not in ("ID", "FORM")}
    if "MISC" in names:
        misc = names.index("MISC")
        pairs = (pair for row in words for pair in row.cells[misc].split("|") if "=" in pair)
        keys = dict.fromkeys(pair.partition("=")[0] for pair in pairs)
        sources |= {key: _in_misc(misc, key) for key in list(keys)[:50]}
    is_for_gold = file.role == "predictions" and "predictions" not in file.keys
    asked = None if is_for_gold else file.labels_key or str(file.options.tag_column or "")
    if asked:
        column = column_named(asked, names, len(names))
        if column is not None and not (names[column] == "MISC" and len(sources) >= len(names) - 1):
            return _in_column(column)
        if asked in sources and column is None:
            return sources[asked]
        if column is None:
            file.lacks_key(asked, line)
    found = [n for n, tag_of in sources.items() if _are_tags({tag_of(row.cells) for row in words})]
    found = [name for name in found if not is_named("chunk", name)] or found
    is_predicted = file.role == "predictions"
    found = [name for name in found if is_named("predicted", name) == is_predicted] or found
    if len(found) == 1:
        return sources[found[0]]
    part = "predictions" if is_predicted else "tags"
    if found:
        advice = f"name one, as in --keys {part}={found[0]}"
        raise file.fault(line, f"{in_words(found)} each hold tags; {advice}")
    cause = "no column of this CoNLL-U, and no key of its MISC, holds tags such as B-ORG"
    raise file.fault(line, f"{cause}; if one holds types, name it with --keys {part}=NAME")


def _in_column(column: int) -> _TagOf:
    return lambda cells: "" if cells[column] in _UNSET else cells[column]


def _in_misc(column: int, key: str) -> _TagOf:
    opening = f"|{key}="
    return lambda cells: f"|{cells[column]}".partition(opening)[2].partition("|")[0]


def _are_tags(values: set[str]) -> bool:
    values = values - {""}
    tags = [value for value in values if parse_tag(value) and "=" not in value]
    if tags == ["O"]:
        return all(value == "O" or bare_type(value) for value in values)
    return 2 * len(tags) > len(values) and any(len(tag) > 1 or tag == "O" for tag in tags)
