"""Telling by a file's content whether it is a corpus or raw text."""

import re
from collections import Counter
from collections.abc import Sequence

from hpner.corpus.files import TEXT_FORMATS
from hpner.text.schemes import ROLE_LETTER

# Narrower than what is read as a tag, since here it must be told from a word such as I-95.
_TAG = rf"(O|{ROLE_LETTER}[-_][A-Za-z][\w-]*|[A-Z]+-[BIES])"
_PARTING = r'[\s,;|/"]+'
_ENDS_IN_A_TAG = re.compile(rf"\S{_PARTING}{_TAG}(?:{_PARTING}[\d._-]+)*[\s,;\"]*$")
_STARTS_WITH_A_TAG = re.compile(rf"{_TAG}\s+\S+\s*$")
_TOKEN_AND_TAG = re.compile(rf".+[|/]{_TAG}")
_TOKEN_AND_ANY_TAG = re.compile(r".+[|/][\w-]+")
_WORD = re.compile(r"\w[\w'’.&-]*")
_CODE = re.compile(r"[A-Z\d\W_]+")  # such as a part of speech, a bare type or a number
_PHRASE_AND_COMMA = re.compile(r"\w[^\s,;]* [^\t,;]*\w[,;] *\S+$")
_MARKED_UP = {"markdown", "muc"}  # these are raw text too, whose offsets must count the markup
_WITH_TABS = {"conllu", "germeval", "klue", "hipe", "webanno"}  # which are slow to rule out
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
    if len(tags) < 2 or 2 * len(tags) < len(rows) or not _are_even(rows) or _are_phrases(rows):
        return False
    has_types = any(map(is_typed_tag, tags))
    if "O" not in tags:
        return has_types and _are_tokens_with_codes(rows)
    are_pairs = all(len(row.split()) <= 2 for row in rows)
    return has_types or are_pairs or _are_tokens_with_codes(rows) or _has_sentence_ends(head)


def may_be_a_corpus(head: Sequence[str]) -> bool:
    """Say whether the lines could be marked-up mentions, or tokens with odd tags or none.

    A list of links looks the same. A list of single words has none of the signs of sentences.
    """
    if any(TEXT_FORMATS[name].recognises(head) for name in _MARKED_UP):
        return True
    rows = _rows(head)
    if not rows or _are_phrases(rows) or _is_a_list_of_words(head, rows):
        return False
    if _is_inline(rows, _TOKEN_AND_ANY_TAG):
        return True
    tags = _tags(rows)
    has_tags = 2 * len(tags) >= len(rows)
    if has_tags and "O" in tags and any(map(is_typed_tag, tags)):
        return True
    if _are_tokens_with_codes(rows):
        return has_tags or _are_even(rows)
    ends_repeat = 3 * len({row.split()[-1] for row in rows}) <= len(rows)
    return ends_repeat and _are_even(rows) and _has_sentence_ends(head)


def _is_a_list_of_words(head: Sequence[str], rows: Sequence[str]) -> bool:
    """Say whether each line is a word, with no empty line or sign after it, and all start alike."""
    are_words = all(map(_WORD.fullmatch, rows))
    return are_words and "x " not in _shape(head) and len({row[0].islower() for row in rows}) == 1


def is_typed_tag(text: str) -> bool:
    """Say whether a text is a tag such as B-LOC. The road I-95 is none."""
    is_first_or_inside = text.startswith(("B-", "B_", "I-", "I_")) or text.endswith(("-B", "-I"))
    return is_first_or_inside and bool(re.fullmatch(_TAG, text))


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


def _are_phrases(rows: Sequence[str]) -> bool:
    """Say whether most rows have several words before a comma, as `Anna Berg, O` has."""
    return 2 * sum(bool(_PHRASE_AND_COMMA.match(row[:200])) for row in rows) > len(rows)


def _are_tokens_with_codes(rows: Sequence[str]) -> bool:
    """Say whether nearly every row has one word, so that no other is lost with the columns."""
    is_in_capitals = all(row.isupper() and _CODE.fullmatch(row) for row in rows)

    def is_word(cell: str) -> bool:
        if cell == "O" or is_typed_tag(cell):
            return False
        return cell.isupper() if is_in_capitals else not _CODE.fullmatch(cell)

    fitting = sum(sum(map(is_word, row.split())) <= 1 for row in rows)
    return fitting >= _EVEN_SHARE * len(rows)


def _has_sentence_ends(head: Sequence[str]) -> bool:
    """Say whether an empty line follows two that are filled."""
    return "xx " in _shape(head)


def _shape(head: Sequence[str]) -> str:
    return "".join("x" if line.strip() else " " for line in head)


def _is_inline(rows: Sequence[str], item: re.Pattern[str]) -> bool:
    """Say whether every word has a tag on it, as in `Oslo|B-LOC grew|O`."""
    return bool(rows) and all(item.fullmatch(word[-100:]) for row in rows for word in row.split())
