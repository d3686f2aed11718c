"""Patterns that need Unicode's properties, and so `regex`, which is loaded only on first use."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex


@cache
def unspaced() -> regex.Pattern[str]:
    """Match a character at which a name may end. Korean has spaces, but joins its particles on."""
    return _compiled(
        r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
    )


@cache
def word_or_sign() -> regex.Pattern[str]:
    return _compiled(r"[\p{L}\p{M}\p{N}]+|\S")


@cache
def full_stop() -> regex.Pattern[str]:
    """Match what ends a sentence in Unicode, but no sign that is newer than spaCy's list."""
    return _compiled(
        r"(?![\u061d\u061e\u0837-\u083e\u17d4\u17d5\u1b4e\u1b4f\u1b7d-\u1b7f\u2024\u2cf9-\u2cfb"
        r"\u2e53-\u2e61\ufe12-\ufe16\U00010f55-\U00010f89\U000113d4\U000113d5\U00011944-\U00011946"
        r"\U00011ef7-\U00011f44\U00016d6e-\U00016e98])\p{Sentence_Terminal}"
    )


def _compiled(pattern: str) -> regex.Pattern[str]:
    import regex

    return regex.compile(pattern)
