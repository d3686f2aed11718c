"""Finding the copies in a text, whatever their layout, markup and splitting."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import regex

from hpner.text.sentences import Sentence
from hpner.text.splitting.lines import IDEOGRAPH
from hpner.text.splitting.raw import as_shown
from hpner.text.splitting.splitter import Splitter
from hpner.text.tokens import Ints, Mask

_WORD = regex.compile(rf"{IDEOGRAPH}|[\w--{IDEOGRAPH}]+", regex.VERSION1)
_RUN = 12  # so many words in a row do not recur by chance
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def words_of(sentences: Sequence[Sentence]) -> list[list[str]]:
    """Give each sentence's words as a reader sees them, in lower case."""
    return [_WORD.findall(text.casefold()) for text in as_shown(sentences, Splitter())]


def copies(sentences: Sequence[Sentence], words: Sequence[Sequence[str]]) -> Mask:
    """Find the repeated sentences of each document that is half repeats or more.

    A stock line in an otherwise new document is no copy. An unmarked sentence is its own document.
    """
    sizes: list[int] = []
    for document, group in groupby(sentences, key=lambda sentence: sentence.document):
        size = len(list(group))
        sizes += [1] * size if document is None else [size]
    its_document = np.repeat(np.arange(len(sizes)), sizes)
    lengths = np.array([len(each) for each in words], dtype=np.int64)
    is_repeat = _repeated_whole(words) | _repeated_in_runs(words, lengths, its_document)
    repeated = np.bincount(its_document, lengths * is_repeat)
    is_mostly_repeats = 2 * repeated >= np.bincount(its_document, lengths)
    is_repeat |= (lengths == 0) & (repeated > 0)[its_document]  # a copy's leftover markup
    return np.asarray(is_repeat & is_mostly_repeats[its_document])


def _repeated_whole(words: Sequence[Sequence[str]]) -> Mask:
    firsts: dict[str, int] = {}
    places = [firsts.setdefault("".join(each), index) for index, each in enumerate(words)]
    return np.asarray(np.array(places) < np.arange(len(words)))


def _repeated_in_runs(words: Sequence[Sequence[str]], lengths: Ints, its_document: Ints) -> Mask:
    """Say of each sentence whether all its words lie in runs that came earlier."""
    numbers: dict[str, int] = {}
    flat = [numbers.setdefault(word, len(numbers)) for each in words for word in each]
    starts = len(flat) - _RUN + 1
    if starts < 1:
        return np.zeros(len(words), dtype=bool)
    numbered = np.array(flat, dtype=np.uint64)
    runs = np.zeros(starts, dtype=np.uint64)
    for place in range(_RUN):
        runs = runs * _MIXER + numbered[place : place + starts]
    document = np.repeat(its_document, lengths)
    inside = np.flatnonzero(document[:starts] == document[_RUN - 1 :])
    is_repeated_run = np.zeros(starts, dtype=np.int64)
    is_repeated_run[inside] = 1
    is_repeated_run[inside[np.unique(runs[inside], return_index=True)[1]]] = 0
    is_new_word = np.convolve(is_repeated_run, np.ones(_RUN, dtype=np.int64)) == 0
    its_sentence = np.repeat(np.arange(len(words)), lengths)
    has_new_word = np.bincount(its_sentence, is_new_word, minlength=len(words)) > 0
    return np.asarray(~has_new_word & (lengths > 0))
