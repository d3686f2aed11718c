"""One spelling for a name, however it was typed and however it was split into tokens."""

import html
import unicodedata
from collections.abc import Sequence

import regex

from hpner.text.splitting.lines import IDEOGRAPH

_PLAIN_SIGNS = str.maketrans("‘’‚ʼ`´“”„‐‑–—−", "''''''\"\"\"-----")
_TREEBANK_SIGNS = {"-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"'}
_INVISIBLE = regex.compile(r"[\p{Cf}\p{VS}]")
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{IDEOGRAPH}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}]]"
# A space counts only between two letters or two digits, in a script that parts its words so.
_IDLE_SPACE = regex.compile(
    rf" (?!(?<={_LETTER} ){_LETTER}|(?<=\d )\d)| (?=[nN]'[tT]\b)", regex.VERSION1
)


def spelt(text: str, *, ignore_case: bool) -> str:
    """Spell a name or a token plainly, with only those spaces that no tokenizer adds or drops."""
    text = _TREEBANK_SIGNS.get(text, text)
    if "&" in text and ";" in text:  # as in AT&amp;T
        text = html.unescape(text)
    if not text.isascii() or "`" in text:
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text).translate(_PLAIN_SIGNS))
    return joined((text.casefold() if ignore_case else text).split())


def joined(words: Sequence[str]) -> str:
    """Spell a run of words, each of which is spelt plainly."""
    return words[0] if len(words) == 1 else _IDLE_SPACE.sub("", " ".join(filter(None, words)))


def unspaced(spelling: str) -> str:
    return spelling.replace(" ", "")
