"""Where words start and end in a text, in scripts that show it by spaces and in others."""

from collections.abc import Sequence

from hpner.corpus.reading.unicode_patterns import unspaced
from hpner.text.sentences import TokenOffsets


def cuts_a_word(text: str, start: int, end: int) -> bool:
    return _is_inside_a_word(text, start) or _is_inside_a_word(text, end)


def _is_inside_a_word(text: str, edge: int) -> bool:
    pair = text[edge - 1 : edge + 1]
    return 0 < edge < len(text) and pair.isalnum() and not unspaced().search(pair)


def located(words: Sequence[str], text: str) -> TokenOffsets | None:
    """Find each word in the text, or give None if that is more than the words and white space."""
    offsets = []
    end = 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(word)
        offsets.append((start, end))
    return None if text[end:].strip() else offsets
