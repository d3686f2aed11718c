"""Raw text to sentences of tokens, by the convention of a model's corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import regex

from hpner.system.errors import InputError
from hpner.text.sentences import Sentence, Source
from hpner.text.splitting import markup
from hpner.text.splitting.lines import BREAK, IDEOGRAPH, with_breaks
from hpner.text.splitting.pieces import pieces
from hpner.text.splitting.sentence_ends import Places, StopHabits, sentences_in

WORD_SIGNS = "-/'.&_+–"
NUMBER_SIGNS = "-/.,:–"
CLITIC = r"(?i:s|re|ve|ll|d|m)\b"  # what may follow an English apostrophe
Apostrophes = Literal["plain", "clitics", "elisions"]
Isolated = Literal["all", "ideographs", "none"]

_LONGEST_TOKEN = 100  # a model's memory grows with its words' length
_LONGEST_MEAN_WORD = 5  # in ideographs; over this, the spaces are missing
_VARIANTS = {"-": "-‐‑", "'": "'’"}
_STRAIGHT_QUOTES = str.maketrans("‘’‚“”„‐‑", "'''\"\"\"--")
_IDEOGRAPHS = regex.compile(f"{IDEOGRAPH}+")
_BLOCK = regex.compile(rf"[^\s{BREAK}][^{BREAK}]*")
_CHARACTER = regex.compile(r"[^\s\x1c-\x1f]\p{M}{0,9}")
_SPACE = regex.compile(r"\s")


@dataclass(frozen=True)
class Splitter:
    """How a corpus was split into tokens. The defaults are those of English news.

    `in_words` are the signs that do not part a word, as in `T-cell`, and `in_numbers` those that
    do not part digits. `apostrophes` may go with the end of a word, as in `Anna` `'s`, or with its
    start, as in `l'` `homme`. `abbreviations`, beside the usual English ones, keep their full stop,
    and with `ordinals` so does `3.`. With `handles`, `@anna` and `#oslo` are one token each.

    `characters` says which are tokens by themselves in Chinese and Japanese. With `straight_quotes`
    the model sees `"` for `“`.
    """

    in_words: str = "-'.&_+–"
    in_numbers: str = NUMBER_SIGNS
    apostrophes: Apostrophes = "clitics"
    abbreviations: tuple[str, ...] = ()
    ordinals: bool = False
    handles: bool = False
    characters: Isolated = "ideographs"
    straight_quotes: bool = True

    def __post_init__(self) -> None:
        if set(self.in_words) - set(WORD_SIGNS) or set(self.in_numbers) - set(NUMBER_SIGNS):
            raise ValueError("the splitter names a sign that cannot join words or numbers")

    def split(self, text: str) -> Iterator[tuple[int, Sentence]]:
        """Give each sentence, with where it starts in `text`.

        Its tokens are as the model sees them, and their offsets index the user's own text.
        """
        return self.split_parts([text])

    def split_parts(self, parts: Iterable[str]) -> Iterator[tuple[int, Sentence]]:
        """Split a text that arrives in parts. Where the parts end makes no difference."""
        for done, piece in pieces(parts):
            for start, sentence in self._split_piece(piece):
                yield done + start, sentence

    def visible(self, text: str) -> markup.Visible:
        """Give the text as the model sees it."""
        shown = markup.visible(text)
        if self.straight_quotes and not shown.text.isascii():
            return shown._replace(text=shown.text.translate(_STRAIGHT_QUOTES))
        return shown

    def _split_piece(self, text: str) -> Iterator[tuple[int, Sentence]]:
        """Split one piece. Markup between two sentences goes with them, so no text is lost."""
        shown = self.visible(with_breaks(markup.unwrapped(text)))
        if self.characters == "none":
            _check_spaces(shown.text)
        sentences = list(self._sentences(shown.text))
        last_end = len(text.rstrip())
        start = len(text) - len(text.lstrip())
        for number, places in enumerate(sentences):
            end = following = last_end
            if number + 1 < len(sentences):
                following = shown.starts[sentences[number + 1][0][0]]
                space = _SPACE.search(text, shown.ends[places[-1][1] - 1], following)
                end = space.start() if space else following
            tokens = tuple([shown.text[left:right] for left, right in places])
            offsets = [(shown.starts[a] - start, shown.ends[b - 1] - start) for a, b in places]
            yield start, Sentence(tokens, source=Source(text[start:end], tuple(offsets)))
            start = following - len(text[end:following].lstrip())

    def _sentences(self, text: str) -> Iterator[Places]:
        for block in _BLOCK.finditer(text):
            by_character = self.characters == "all" and _is_ideographic(block[0])
            pattern = _CHARACTER if by_character else self._token
            places = [token.span() for token in pattern.finditer(text, *block.span())]
            keeps_stops = "." in self.in_words and not by_character
            habits = StopHabits(self.abbreviations, self.ordinals, keeps_stops)
            yield from sentences_in(text, _shortened(places), habits)

    @cached_property
    def _token(self) -> "regex.Pattern[str]":
        letter = r"[\p{L}\p{M}\p{N}]"
        if self.characters != "none":
            letter = rf"[{letter}--{IDEOGRAPH}]"
        word = rf"{letter}++(?:(?:{'|'.join(self._joins())}){letter}++)*+"
        if "-" in self.in_words:
            word += r"(?:-(?=,| \p{Ll}))?"  # as in "short- and long-term"
        kinds = []
        if "." in self.in_words:
            kinds.append(r"""(?:https?://|www\.)[!#-;=?-~]*[\w/]""")
        if self.apostrophes == "clitics":
            kinds += [r"\p{L}{2,6}(?=(?i:n['’]t)\b)", rf"['’]{CLITIC}(?!['’])"]
        if self.apostrophes == "elisions":
            kinds.append(r"\p{L}{1,6}['’](?=\p{L})")
        if self.handles:
            kinds.append(r"[@#]\w+")
        kinds += [r"[A-Z]{1,2}\$", word, r"\.{3,}|-{2,}|={2,}|\*{2,}|_{2,}", _CHARACTER.pattern]
        return regex.compile("|".join(kinds), regex.VERSION1)

    def _joins(self) -> Iterator[str]:
        """Give a pattern for each way in which a sign lies inside a token."""
        yield r"@(?=[\w-]{1,63}\.\p{L})"  # of an email address
        for sign in self.in_numbers:
            yield rf"{_any_form(sign)}(?<=\d.)(?=\d)"
        for sign in self.in_words:
            if sign == ".":
                yield r"\.(?<=\p{L}.)(?=\p{L})(?!\p{Lu}\p{Ll})"  # but not "left.The"
            elif sign == "'" and self.apostrophes == "clitics":
                yield rf"{_any_form(sign)}(?!{CLITIC})"
            else:
                yield rf"{_any_form(sign)}(?!(?<=\d.)\d)"


def _any_form(sign: str) -> str:
    return f"[{regex.escape(_VARIANTS.get(sign, sign))}]"


def _shortened(places: Places) -> Places:
    """Cut the tokens that are too long to be words."""
    if all(end - start <= _LONGEST_TOKEN for start, end in places):
        return places
    return [
        (left, min(left + _LONGEST_TOKEN, end))
        for start, end in places
        for left in range(start, end, _LONGEST_TOKEN)
    ]


def _is_ideographic(text: str) -> bool:
    if text.isascii():
        return False
    return 4 * sum(map(len, _IDEOGRAPHS.findall(text))) > len(text)


def _check_spaces(text: str) -> None:
    words = _IDEOGRAPHS.findall(text)
    if sum(map(len, words)) > _LONGEST_MEAN_WORD * len(words):
        raise InputError(
            "this model was trained on Chinese or Japanese words, and hpner cannot find where "
            "words end; put spaces between them, or train on a corpus with a character a token"
        )
