"""Which line breaks end a sentence: those of lists, headlines and tables, and not wrapped ones."""

from collections.abc import Sequence
from itertools import groupby

import regex

from hpner.text.splitting.sentence_ends import CLOSING_SIGNS

# Unicode's paragraph separator. It is white space, so it can stand in for any other.
BREAK = "\u2029"
IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}ーｰ]"
AN_IDEOGRAPH = regex.compile(IDEOGRAPH)

_USUAL_NARROWEST = 55
_NARROWEST = 25
_WIDEST = 160
_FULL_SHARE = 0.9  # text in a proportional font fills its lines unevenly
_EVEN_SHARE = 0.6
_NEIGHBOURS = 3
_OPEN_ENDINGS = (" the", " a", " an", " of", " and", " to", " in", " by", " for", " with")

_LINE_END = regex.compile(r"(\r\n|[\n\r\v\f\x85\u2028])")
_CELL_GAP = regex.compile(r"(?<=\S)(?: *\t[ \t]*| {4,})")
_ITEM_START = regex.compile(r"(?:[-*+•‣◦▪–]|\d{1,2}[.)]|#{1,6})\s|[|•]|[-=_*]{3}")
_HEADING_OR_ROW = regex.compile(r"^\s*#{1,6}\s|\||\S *\t")
_FINAL_STOP = regex.compile(
    rf"(?r)[\p{{Sentence_Terminal}}:…](?:[{CLOSING_SIGNS}*_]|\[\w{{1,3}}\]|</\w{{1,10}}>)*$"
)


def with_breaks(text: str) -> str:
    """Put `BREAK` wherever the layout ends a sentence. The length stays the same."""
    parts = _LINE_END.split(text)
    lines = [line.rstrip() for line in parts[::2]]
    is_wrapped: list[bool] = []
    for has_text, group in groupby(lines, key=lambda line: bool(line.lstrip("> \t"))):
        paragraph = list(group)
        is_wrapped += _wrapped_lines(paragraph) if has_text else [False] * len(paragraph)
    for number, line_end in enumerate(parts[1::2]):
        if not is_wrapped[number]:
            parts[2 * number + 1] = BREAK * len(line_end)
    return _CELL_GAP.sub(lambda gap: BREAK * len(gap[0]), "".join(parts))


def _wrapped_lines(paragraph: Sequence[str]) -> list[bool]:
    """Say of each line whether its sentence goes on in the next.

    It takes two of three signs: the next word would not have fitted, the break is in the middle
    of a phrase or an item, and the lines that follow come to a full stop, as headlines do not.
    """
    is_wrapped = [False] * len(paragraph)
    if len(paragraph) == 1:
        return is_wrapped
    columns = [_columns(line) for line in paragraph]
    # A line with an address in it may stick out beyond the width.
    widths = [0 if "://" in line else size for line, size in zip(paragraph, columns, strict=True)]
    is_list = any(_ITEM_START.match(line.lstrip()) for line in paragraph)
    unquoted = [line.lstrip("> \t") for line in paragraph]
    narrowest = _NARROWEST if _is_plainly_prose(unquoted, columns) else _USUAL_NARROWEST
    for number in reversed(range(len(paragraph) - 1)):
        following = unquoted[number + 1]
        may_be_full = _NARROWEST <= columns[number] <= _WIDEST
        if not may_be_full or _stand_apart(paragraph[number], following):
            continue
        width = max(widths[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS + 1])
        needed = columns[number] + 1 + _first_word_columns(following)
        is_full = needed > max(narrowest, _FULL_SHARE * width)
        is_mid_phrase = following[0].islower() or paragraph[number].endswith(_OPEN_ENDINGS)
        is_mid_item = is_list and paragraph[number + 1][0].isspace()
        comes_to_a_stop = is_wrapped[number + 1] or _ends_in_a_stop(following)
        signs = [is_full, is_mid_phrase or is_mid_item, comes_to_a_stop]
        is_wrapped[number] = signs.count(True) >= 2
    return is_wrapped


def _is_plainly_prose(lines: Sequence[str], columns: Sequence[int]) -> bool:
    """Say whether a paragraph may be a narrow column: its lines are even, and end in a stop."""
    is_even = min(columns[:-1]) >= _EVEN_SHARE * max(columns)
    runs_on = any(line[0].islower() for line in lines[1:])
    return len(lines) > 2 and is_even and runs_on and _ends_in_a_stop(lines[-1])


def _stand_apart(line: str, following: str) -> bool:
    """Say whether a heading, a table's row or a list's item lies on either side of the break."""
    is_headline = line.isupper() and not following.isupper()
    return is_headline or bool(_HEADING_OR_ROW.search(line) or _ITEM_START.match(following))


def _ends_in_a_stop(line: str) -> bool:
    """Say whether a line ends as a sentence does. A web address often has no full stop."""
    return bool(_FINAL_STOP.match(line)) or "://" in line.rpartition(" ")[2]


def _columns(line: str) -> int:
    """Count the columns that a line fills, two for each ideograph."""
    return len(line) if line.isascii() else len(line) + len(AN_IDEOGRAPH.findall(line))


def _first_word_columns(line: str) -> int:
    if AN_IDEOGRAPH.match(line):
        return 2
    return len(next(iter(line.split(maxsplit=1)), ""))
