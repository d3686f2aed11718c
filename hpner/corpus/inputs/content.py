"""Telling a corpus from raw text, in a file whose name does not say."""

import re
from collections.abc import Sequence

from hpner.corpus.files import TEXT_FORMATS

_TAG = r"(?:O|[BIESLUM][-_][A-Za-z][\w-]*|[A-Z]+-[BIES])"
_PARTING = r'[\s,;|/"]+'
_ENDS_IN_A_TAG = re.compile(rf"\S{_PARTING}{_TAG}(?:{_PARTING}[\d._-]+)*[\s,;\"]*$")
_STARTS_WITH_A_TAG = re.compile(rf"{_TAG}\s+\S+\s*$")
_LONGEST_ROW = 2_000
_MOST_COLUMNS = 3  # a token, its part of speech and its chunk


def is_a_corpus(head: Sequence[str]) -> bool:
    """Say whether a file's first lines are records, a format of corpora, or tokens with tags."""
    if any(each.recognises(head) for each in TEXT_FORMATS.values()):
        return True
    rows = _rows(head)
    tagged = [row for row in rows if len(row) < _LONGEST_ROW and _has_a_tag(row)]
    is_one_sentence = len(rows) == 1 and len(rows[0].split()) > _MOST_COLUMNS + 1
    return bool(tagged) and 2 * len(tagged) >= len(rows) and not is_one_sentence


def may_be_columns(head: Sequence[str]) -> bool:
    """Say whether the lines could be tokens that have no tags. A list of names could too."""
    rows = _rows(head)
    widths = {row.count("\t") + 1 if "\t" in row else len(row.split()) for row in rows}
    has_tabs = all("\t" in row for row in rows)
    return len(rows) > 1 and len(widths) == 1 and (has_tabs or max(widths) <= _MOST_COLUMNS)


def _rows(head: Sequence[str]) -> list[str]:
    stripped = (line.strip() for line in head)
    return [line for line in stripped if line and not line.startswith(("# ", "-DOCSTART-", "###"))]


def _has_a_tag(row: str) -> bool:
    return bool(_ENDS_IN_A_TAG.search(row[-100:]) or _STARTS_WITH_A_TAG.match(row))
