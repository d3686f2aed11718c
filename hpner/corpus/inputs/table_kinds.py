"""Telling whether a table with a heading for text has a whole text on each row, or a token."""

from collections.abc import Sequence
from itertools import takewhile

from hpner.corpus.formats.sentence_csv import is_prose
from hpner.corpus.inputs.content import is_typed_tag
from hpner.corpus.reading.headings import is_named, named
from hpner.corpus.reading.records.ids import id_key
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import shorten
from hpner.text.schemes import parse_tag

Cells = Sequence[str]
_SIGNS_FOR_O = ("0", "-", "_", "*")


def holds_texts(
    file: SourceFile, line: int, names: list[str], text_column: int, rows: Sequence[Cells]
) -> bool:
    """Take the rows for records unless they clearly are tokens, and refuse what could be either."""
    if "annotation_id" in names or "tokens" in file.keys:  # the first is Label Studio's
        return False
    if "text" in file.keys:
        return True
    filled = [row for row in rows if any(map(str.strip, row))]
    columns = [
        [row[c].strip() if c < len(row) else "" for row in filled] for c in range(len(names))
    ]
    if _are_tokens(file, names, text_column, columns):
        return False

    name, texts = names[text_column], columns[text_column]
    if _are_words(texts) and (_has_a_gap(rows) or _shares_ids(file, names, columns)):
        cause = f"each row under {shorten(name)} could be a text, or a token of a sentence"
        raise file.fault(line, f"{cause}; give --keys text={name} or --keys tokens={name}")
    rival = max(range(len(names)), key=lambda column: _prose_in(columns[column]))
    if name != "text" and not _prose_in(texts) and _prose_in(columns[rival]):
        cause = f"the texts could be under {shorten(name)} or {shorten(names[rival])}"
        raise file.fault(line, f"{cause}; name the column with --keys text=COLUMN")
    return True


def _are_tokens(
    file: SourceFile, names: list[str], text_column: int, columns: Sequence[Cells]
) -> bool:
    texts = columns[text_column]
    tokens = [columns[c] for c in named("token", names) if c != text_column]
    others = [(names[c], cells) for c, cells in enumerate(columns) if c != text_column]
    if any(map(_are_lists, [texts, *tokens])):
        return True
    has_tags = bool(file.options.labels) or any(_are_tags(*column) for column in others)
    is_mostly_prose = 4 * _prose_in(texts) > len(texts)
    if has_tags and (tokens or not is_mostly_prose):
        return True
    if tokens and names[text_column] == "sentence" and not is_mostly_prose:  # it holds ids
        return True
    if any(_spell_their_text(words, texts) for words in tokens):
        return True
    return _are_words(texts) and any(_is_of_tokens(*column) for column in others)


def _prose_in(cells: Cells) -> int:
    return sum(map(is_prose, cells))


def _are_lists(cells: Cells) -> bool:
    return bool(cells) and all(cell.startswith(("['", '["')) for cell in cells)


def _are_words(cells: Cells) -> bool:
    """Say whether the cells could be tokens, of which a few may hold a space."""
    spaced = sum(" " in cell for cell in cells)
    return any(cells) and not _prose_in(cells) and 10 * spaced <= len(cells)


def _are_tags(name: str, cells: Cells) -> bool:
    """Say whether a column holds tags such as B-LOC, or is called tags and has an O."""
    if "O" in cells and any(is_named(kind, name) for kind in ("tag", "gold", "predicted")):
        return True
    tags = sum(bool(parse_tag(cell)) or cell in _SIGNS_FOR_O for cell in cells)
    return any(map(is_typed_tag, cells)) and 2 * tags > len(cells)


def _is_of_tokens(name: str, cells: Cells) -> bool:
    """Say whether a column gives parts of speech, or groups the rows in sentences."""
    repeats = any(cells) and len(set(cells)) < len(cells)
    return is_named("pos", name) or (is_named("sentence", name) and repeats)


def _spell_their_text(words: Cells, texts: Cells) -> bool:
    """Say whether the first rows have the tokens of one sentence, and all of it again beside."""
    first_texts = list(takewhile(lambda text: text == texts[0], texts))
    spelt = "".join(words[: len(first_texts)])
    return len(first_texts) > 1 and spelt == "".join(texts[0].split())


def _has_a_gap(rows: Sequence[Cells]) -> bool:
    """Say whether an empty row follows two that are filled, and is not the table's end."""
    shape = "".join("x" if any(map(str.strip, row)) else " " for row in rows)
    return "xx " in shape.strip()


def _shares_ids(file: SourceFile, names: list[str], columns: Sequence[Cells]) -> bool:
    key = file.keys.get("id", "").lower() or id_key(names)
    if key not in names:
        return False
    ids = columns[names.index(key)]
    return 2 * len(set(ids)) <= len(ids)
