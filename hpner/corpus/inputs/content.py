"""Telling by a file's content whether it is a corpus, raw text, or a result of hpner's."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hpner.corpus.files import TEXT_FORMATS
from hpner.text.row_files import CSV_HEADING
from hpner.text.rows import COLUMNS

_TAG = r"(O|[BIESLUM][-_][A-Za-z][\w-]*|[A-Z]+-[BIES])"
_PARTING = r'[\s,;|/"]+'
_ENDS_IN_A_TAG = re.compile(rf"\S{_PARTING}{_TAG}(?:{_PARTING}[\d._-]+)*[\s,;\"]*$")
_STARTS_WITH_A_TAG = re.compile(rf"{_TAG}\s+\S+\s*$")
_TOKEN_AND_TAG = re.compile(rf".+[|/]{_TAG}")
_TOKEN_AND_ANY_TAG = re.compile(r".+[|/][\w-]+")
_KEYS = {"id", "text", "tokens", "spans", "invented", "meta"}  # of a tagged sentence
_MARKED_UP = {"markdown", "muc"}  # these are raw text too, whose offsets must count the markup
_WITH_TABS = {"conllu", "germeval", "klue", "hipe", "webanno"}  # which are slow to rule out
_LONGEST_LINE = 200_000
_EVEN_SHARE = 0.8  # of a table's rows have the same number of cells


def is_a_corpus(head: Sequence[str]) -> bool:
    """Say whether a file's first lines are records, a format of corpora, or tokens with tags."""
    unlikely = _MARKED_UP if any("\t" in line for line in head) else _MARKED_UP | _WITH_TABS
    if any(each.recognises(head) for name, each in TEXT_FORMATS.items() if name not in unlikely):
        return True
    rows = _rows(head)
    if _is_inline(rows, _TOKEN_AND_TAG):
        return True
    tags = _tags(rows)  # an E-mail or an S-Class may end a line of prose
    has_usual_tags = len(tags) > 1 and any(tag == "O" or tag[0] in "BI" for tag in tags)
    return has_usual_tags and 2 * len(tags) >= len(rows) and _are_even(rows)


def may_be_a_corpus(head: Sequence[str]) -> bool:
    """Say whether the lines could be marked-up mentions, or tokens with odd tags or none.

    A list of links, or of names, looks the same.
    """
    if any(TEXT_FORMATS[name].recognises(head) for name in _MARKED_UP):
        return True
    rows = _rows(head)
    has_tags = bool(rows) and 2 * len(_tags(rows)) >= len(rows)
    return has_tags or _are_even(rows) or _is_inline(rows, _TOKEN_AND_ANY_TAG)


def is_own_result(path: Path) -> bool:
    """Say whether a file is a table of mentions, or the JSON Lines of tagged files or raw text."""
    suffix = path.suffix.lower()
    with suppress(OSError, RecursionError, ValueError):  # reading it will say what is wrong
        if suffix == ".parquet":
            from pyarrow import parquet

            return tuple(parquet.read_schema(path).names) == COLUMNS
        if suffix in (".csv", ".jsonl"):
            with path.open("rb") as file:
                line = file.readline(_LONGEST_LINE)
            heading = line.decode("utf-8-sig", "replace").rstrip("\r\n") + "\n"
            return heading == CSV_HEADING or _is_tagged(line)
    return False


def _is_tagged(line: bytes) -> bool:
    record = json.loads(line) if b'"meta"' in line else None
    if not (isinstance(record, dict) and {"tokens", "spans"} <= record.keys() <= _KEYS):
        return False
    meta = record.get("meta")
    places = meta.keys() if isinstance(meta, dict) else set()
    return places <= {"file", "document", "start"} and bool(places - {"document"})


def _rows(head: Sequence[str]) -> list[str]:
    stripped = (line.strip() for line in head)
    return [line for line in stripped if line and not line.startswith(("# ", "-DOCSTART-", "###"))]


def _tags(rows: Sequence[str]) -> list[str]:
    """Give the tag of each row that ends in one, or that is a tag and a token."""
    found = (_ENDS_IN_A_TAG.search(row[-100:]) or _STARTS_WITH_A_TAG.match(row) for row in rows)
    return [match[1] for match in found if match]


def _are_even(rows: Sequence[str]) -> bool:
    widths = Counter(row.count("\t") + 1 if "\t" in row else len(row.split()) for row in rows)
    return len(rows) > 1 and max(widths.values()) >= _EVEN_SHARE * len(rows)


def _is_inline(rows: Sequence[str], item: re.Pattern[str]) -> bool:
    """Say whether every word has a tag on it, as in `Oslo|B-LOC grew|O`."""
    return bool(rows) and all(item.fullmatch(word[-100:]) for row in rows for word in row.split())
