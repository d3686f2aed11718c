"""Recognizing a model's training sentences in a text that may be split in any other way.

Only hashes of whole sentences are stored. So the text is read as one run of words and signs, and
each stretch that could have been a sentence is hashed.
"""

import math
import zlib
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate

import numpy as np
import regex

from hpner.text.seen import Hashes, hashes
from hpner.text.sentences import Sentence
from hpner.text.splitting.raw import as_shown
from hpner.text.splitting.splitter import Splitter
from hpner.text.tokens import Mask

_WORD_OR_SIGN = regex.compile(r"\w+|\S")
_MAY_END_A_SENTENCE = regex.compile(r"""[\p{Sentence_Terminal}\p{Pe}\p{Pf}"…:；，]""")
_MOST_PIECES = 150
_FEWEST_BYTES = 12  # a shorter stretch may be any text's
_HASH_COUNT = 2**32
_UNLIKELY = 0.001

_Stretch = tuple[int, int]  # its first piece, and the one after its last


def recognized(sentences: Sequence[Sentence], known: Hashes, splitter: Splitter) -> Mask:
    """Say of each sentence whether most of it lies in `known` sentences.

    It is tried as it stands, and as the model would have seen it in raw text.
    """
    as_tokens = [" ".join(sentence.tokens) for sentence in sentences]
    shown = list(as_shown(sentences, splitter))
    is_known = _mostly_known(as_tokens, known)
    if "".join("".join(shown).split()) != "".join("".join(as_tokens).split()):
        is_known |= _mostly_known(shown, known)
    return is_known


def _mostly_known(texts: Sequence[str], known: Hashes) -> Mask:
    by_text = [_WORD_OR_SIGN.findall(text) for text in texts]
    pieces = [piece for text in by_text for piece in text]
    text_starts = list(accumulate(map(len, by_text), initial=0))
    after_stops = (i + 1 for i, piece in enumerate(pieces) if _MAY_END_A_SENTENCE.match(piece))
    edges = {*text_starts, *after_stops}
    encoded = [piece.encode(errors="replace") for piece in pieces]
    sizes = np.array([len(piece) for piece in encoded], dtype=np.int64)
    is_covered = np.zeros(len(pieces), dtype=bool)
    matches = list(_known_stretches(encoded, edges, set(known.tolist())))
    for start, end in _beyond_chance(matches, edges, len(known)):
        if sizes[start:end].sum() >= _FEWEST_BYTES:
            is_covered[start:end] = True
    text_numbers = np.repeat(np.arange(len(texts)), np.diff(text_starts))
    covered_bytes = np.bincount(text_numbers, sizes * is_covered, minlength=len(texts))
    all_bytes = np.bincount(text_numbers, sizes, minlength=len(texts))
    is_known_whole = np.isin(hashes([text] for text in texts), known)
    return np.asarray((2 * covered_bytes > all_bytes) | is_known_whole)


def _known_stretches(
    pieces: Sequence[bytes], edges: set[int], known: Container[int]
) -> Iterator[_Stretch]:
    """Find the known stretches that start and end at an edge, or at another such stretch.

    Without that, some of so many hashes would match by chance.
    """
    starts = set(edges)
    found = []
    for start in range(len(pieces)):
        if start not in starts:
            continue
        checksum = 0
        for end, piece in enumerate(pieces[start : start + _MOST_PIECES], start + 1):
            checksum = zlib.crc32(piece, checksum)
            # A sentence that became a record may have lost its full stop.
            if checksum in known or (end in edges and zlib.crc32(b".", checksum) in known):
                found.append((start, end))
                starts.add(end)
    ends = set(edges)
    for start, end in reversed(found):
        if end in ends:
            ends.add(start)
            yield start, end


def _beyond_chance(matches: list[_Stretch], edges: set[int], known_count: int) -> list[_Stretch]:
    """Leave out the matches that run over an edge, if chance could have given that many.

    Most of the stretches that are tried run over one, and each may share a known hash by accident.
    """
    plain = [(start, end) for start, end in matches if edges.isdisjoint(range(start + 1, end))]
    over_an_edge = len(matches) - len(plain)
    if not over_an_edge:
        return matches
    places = np.array(sorted(edges))
    ends_in_reach = places.searchsorted(places + _MOST_PIECES, "right") - np.arange(len(places)) - 1
    tries = 2 * int(ends_in_reach.sum())  # each with a full stop and without
    expected = tries * known_count / _HASH_COUNT
    # Poisson's chance of n or more is at most expected ** n / n!
    log_chance = over_an_edge * math.log(expected) - math.lgamma(over_an_edge + 1)
    return matches if log_chance < math.log(_UNLIKELY) else plain
