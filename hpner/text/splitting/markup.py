"""What a reader sees of a text: no tags, link targets, footnote marks or invisible characters."""

import html
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import regex

from hpner.text.splitting.lines import BREAK

_BLOCK_NAMES = (
    "address|article|aside|blockquote|body|br|caption|dd|div|dl|dt|figcaption|figure|footer|form|"
    "h[1-6]|head|header|hr|html|li|main|nav|ol|option|p|pre|section|table|tbody|td|tfoot|th|thead|"
    "title|tr|ul"
)
_INLINE_NAMES = "a|b|big|center|cite|code|em|font|i|small|span|strong|sub|sup|u"
_VALUE = r"""\s*=\s*(?:"[^"]*+"|'[^']*+'|[^\s<>"']{1,2000})"""
# One attribute must have a value, since news writes <Kestrel Rail Plc> around a company.
_ATTRIBUTES = rf"(?:\s+[\w:-]+){{0,3}}?(?:\s+[\w:-]+{_VALUE}(?:\s*[\w:-]++(?:{_VALUE})?)*+)"
_FLAGS = (
    "amp|async|autoplay|checked|controls|defer|disabled|hidden|itemscope|multiple|noshade|nowrap|"
    "open|readonly|required|scoped|selected"
)
_TAG_END = rf"(?:{_ATTRIBUTES}|(?:\s+(?i:{_FLAGS}))*)\s*/?>"
_LINK_TARGET = r"""\((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}+(?:\s+"[^"]{0,200}")?\)"""
_LINE_END = rf"[ \t]*[\r\n{BREAK}]"
_NOTE_NUMBERS = r"\d{1,3}(?:\s?[-–,]\s?\d{1,3}){0,20}"
_NOTE_WORDS = r"\^[\w-]{1,40}|(?:note|nb)\s\d+|[a-z\s]{1,30}(?:\sneeded|\?)|edit|update"

# These end a sentence as well.
_BLOCK_MARKUP = regex.compile(
    rf"""
      <(?i:(script|style){_TAG_END}(?:[^<]++|(?!</?\1)<)*+</\1\s*>)
    | </?(?i:{_BLOCK_NAMES}){_TAG_END}
    | \|
    """,
    regex.VERBOSE,
)
_INLINE_MARKUP = regex.compile(
    rf"""
    (?=[<\[\]!*_`~\#>†‡⁰¹²³⁴-⁹\x1b\u200b])  # a quick way past all other characters
    (?:
      <!--(?s:(?!<!--|-->).)*+--> | <[!?][A-Za-z][^<>]{{0,500}}> | <!\[CDATA\[ | \]\]>
    | <(?i:sup){_TAG_END}(?:\[?{_NOTE_NUMBERS}\]?|\s*<a\s(?:(?!</?sup).){{0,500}}+)</(?i:sup)>
    | </[\w:-]+\s*> | <(?:[a-z][\w:-]*|(?i:{_INLINE_NAMES})){_TAG_END} | <[\w:-]+{_ATTRIBUTES}\s*/?>
    | \[(?:{_NOTE_NUMBERS}|{_NOTE_WORDS})\](?:{_LINK_TARGET})?
    | \[[a-z]\](?![\w(])
    | !?\[(?=[^\[\]]{{0,500}}\](?:{_LINK_TARGET}|\[[A-Za-z][\w\ -]{{0,40}}\]))
    | \](?:{_LINK_TARGET}|\[[A-Za-z][\w\ -]{{0,40}}\])
    | (?<![\p{{L}}\p{{N}}*_`])(?:[*_`]{{1,3}}+|~~)(?=[^\s*_`])      # emphasis opens,
    | (?<=[^\s*_`])(?:[*_`]{{1,3}}+|~~)(?![\p{{L}}\p{{N}}*_`])      # and closes
    | (?<=(?:^|[\n\r{BREAK}])[>\ ]{{0,20}})(?:>|\#{{1,6}}(?=\ ))    # a quotation or a heading
    | (?<=\p{{L}}{{3}}|[.,;:)"”])[⁰¹²³⁴-⁹]++(?![\w⁺⁻]) | [†‡]       # but not km² or Ca²⁺
    | (?<=\p{{Ll}})\u200b(?=\p{{Lu}})                               # between two names
    | \x1b\[[0-9;]*[A-Za-z]                                         # a terminal's colours
    )
    """,
    regex.VERBOSE,
)
_INSIDE_A_WORD = regex.compile(
    rf"<(?<=\p{{L}}.)(?:/?(?:wbr|{_INLINE_NAMES}){_TAG_END}<?)+?(?<=>)(?=\p{{Ll}})"
)
_TEXT_ELEMENT = regex.compile(
    rf"<(?i:(p|li|td|th|dd|h[1-6]){_TAG_END}(?s:(?!</?(?:{_BLOCK_NAMES})\b(?<!br)).)*+</\1\s*>)"
)
# Each opening is searched for from the end.
_ENCLOSURES = [
    (regex.compile(f"(?ri){opening}"), regex.compile(f"(?i){closing}"))
    for opening, closing in (
        (r"<(?:script|style)\b", r"</(?:script|style)"),
        ("<!--", "-->"),
        (r"<[a-z]+\s+[\w-]+=", ">"),
    )
]
# What may be longer than a piece of text, and what then shows that it has ended or is no markup.
_LONG_MARKUP = [
    (regex.compile(f"(?i){opening}"), regex.compile(f"(?i){ending}"))
    for opening, ending in (
        (r"<script\b", "</?script"),
        (r"<style\b", "</?style"),
        (r"<[a-z]+\s+[\w-]+=", "[<>]"),
    )
]
# News writes "Du Pont <DD> said". A tag alone on a line, or <BR> at a line's end, is no ticker.
_TICKER = regex.compile(
    rf"""
    < (?: (?<=[\w.)]\ {{1,4}}<) (?!BR>{_LINE_END}) | (?<=\w\s{{1,4}}<) (?!\w+>{_LINE_END}) )
    [A-Z]{{1,6}}> (?![\w<])
    """,
    regex.VERBOSE,
)
_CLOSING_TAG = regex.compile(r"</[A-Za-z]\w*>")
_INVISIBLE = "\xad"
# The two joiners are part of the spelling in Persian and in the scripts of India.
_RESPELT = regex.compile(
    r"&#?\w{2,10};|(?!(?<=[\u0600-\u0dff])[\u200c\u200d])[\p{Cf}\p{VS}\x00-\x08\x0e-\x1b\x7f]"
)


class Visible(NamedTuple):
    """The text that a reader sees, with where each character starts and ends in the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]


def unwrapped(text: str) -> str:
    """Take the layout out of HTML's paragraphs, as a browser does. The length stays the same."""
    return _TEXT_ELEMENT.sub(lambda found: regex.sub(r"\s", "\N{NO-BREAK SPACE}", found[0]), text)


def unfinished_from(text: str, start: int, end: int) -> int:
    """Give where a script, a comment or a tag starts that a cut at `end` would break, or `end`."""
    for opening, closing in _ENCLOSURES:
        last = opening.search(text, start, end)
        if last and not closing.search(text, last.start(), end):
            end = last.start()
    return end


def ending_of(text: str, start: int) -> "regex.Pattern[str] | None":
    """Give what to read on to, if a script, a style or a tag with attributes opens at `start`."""
    return next((ending for opening, ending in _LONG_MARKUP if opening.match(text, start)), None)


def length_at(text: str, start: int) -> int:
    """Give the length of the markup that opens at `start`, or 0."""
    found = _BLOCK_MARKUP.match(text, start) or _INLINE_MARKUP.match(text, start)
    return found.end() - start if found else 0


def _tickers(text: str) -> set[int]:
    """Find where the tickers start that look like tags, in a text that closes no tag."""
    if "<" not in text or _CLOSING_TAG.search(text):
        return set()
    return {found.start() for found in _TICKER.finditer(text)}


def visible(text: str) -> Visible:
    """Blank out markup, decode HTML's entities, and take invisible characters out."""
    tickers = _tickers(text)

    def blanked(blank: str, found: "regex.Match[str]") -> str:
        return found[0] if found.start() in tickers else blank * len(found[0])

    text = _BLOCK_MARKUP.sub(partial(blanked, BREAK), text)
    text = _INSIDE_A_WORD.sub(partial(blanked, _INVISIBLE), text)
    text = _INLINE_MARKUP.sub(partial(blanked, " "), text)
    if not _RESPELT.search(text):
        return Visible(text, range(len(text)), range(1, len(text) + 1))

    is_kept = np.ones(len(text), dtype=bool)
    ends = np.arange(1, len(text) + 1)

    def respell(found: "regex.Match[str]") -> str:
        shown = html.unescape(found[0])
        if len(shown) > 1:  # it only looks like an entity
            return found[0]
        if _RESPELT.match(shown):
            shown = ""
        is_kept[found.start() + len(shown) : found.end()] = False
        ends[found.start()] = found.end()
        return shown

    text = _RESPELT.sub(respell, text)
    return Visible(text, np.flatnonzero(is_kept).tolist(), ends[is_kept].tolist())
