"""Finding the features that templates name in some sentences.

A feature is known by its key, a 64-bit hash of its template and values. A hash hides nothing that
can be guessed, and affixes and word pairs can be guessed one step at a time. So a model keeps only
the keys that two different sentences give it, without the help of any rare word: a word that
occurs in only one sentence.
"""

import hashlib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hpner.networks.templates import ATTRIBUTES, COLUMNS, FARTHEST, Term, check_columns, terms
from hpner.structs import Packing
from hpner.structs.arrays import Device
from hpner.text.sentences import Sentence
from hpner.text.tokens import token_counts

Keys = NDArray[np.uint64]
Rows = NDArray[np.int32]
Flags = NDArray[np.bool_]
NO_FEATURE = 0  # both the key and the row
_BEYOND = "\n"  # every attribute's value outside the sentence
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class FeatureText:
    """Some sentences as features: `rows` holds the row of weights for each [token, template]."""

    packing: Packing
    rows: Rows


class Observations:
    """The features of some sentences. Work on a word is done once, however often it occurs.

    With `keeps_all`, no word is rare and every feature is enrolled. Never save such a model.
    """

    def __init__(
        self,
        sentences: Sequence[Sentence],
        templates: Sequence[str],
        device: Device = None,
        *,
        keeps_all: bool = False,
    ) -> None:
        self._keeps_all = keeps_all
        check_columns(templates, sentences)
        self.packing = Packing(token_counts(sentences), device)
        self._sentences = sentences
        self._templates = templates
        # Tokens lie on one line with a margin around each sentence, so an offset is an addition.
        margins = np.repeat(np.arange(1, len(sentences) + 1) * FARTHEST, self.packing.lengths)
        self._places = np.arange(len(margins)) + margins
        self._sources: dict[str, tuple[list[str], Rows]] = {}
        self._hashes: dict[str, Keys] = {}

    def look_up(self, known: pd.Index) -> FeatureText:
        """Find each feature's row in a table. `known` holds each row's key."""
        columns = [
            known.get_indexer(pd.Index(keys)).clip(min=NO_FEATURE).astype(np.int32)[choice]
            for keys, choice in self._keys()
        ]
        return FeatureText(self.packing, np.stack(columns).T.copy())

    def enrol(self) -> tuple[Keys, FeatureText]:
        """Give a row to each feature that two different sentences have, apart from rare words.

        A rare word still fires the features that other words enrolled. The keys are sorted, since
        the order in which they were met would spell out the text.
        """
        enrolled = [np.array([NO_FEATURE], np.uint64)]
        columns = []
        for template, (keys, choice) in zip(self._templates, self._keys(), strict=True):
            numbers, distinct = pd.factorize(keys)
            features = numbers.astype(np.int32)[choice]
            usable = ~self._depends_on_rare_word(template)
            is_shared = self._is_shared(features, len(distinct), usable)
            shared = distinct[is_shared]
            enrolled.append(shared)
            columns.append((shared, is_shared, features))
        known = np.unique(np.concatenate(enrolled))
        rows = []
        for shared, is_shared, features in columns:
            row_of_feature = np.full(len(is_shared), NO_FEATURE, dtype=np.int32)
            row_of_feature[is_shared] = np.searchsorted(known, shared)
            rows.append(row_of_feature[features])
        return known, FeatureText(self.packing, np.stack(rows).T.copy())

    def without_rare_words(self, text: FeatureText) -> FeatureText:
        """Blank the features of these sentences' `text` wherever they depend on a rare word."""
        is_hidden = np.stack([self._depends_on_rare_word(t) for t in self._templates], axis=1)
        return FeatureText(text.packing, np.where(is_hidden, NO_FEATURE, text.rows))

    def _is_shared(self, items: NDArray[np.integer], count: int, usable: Flags | slice) -> Flags:
        """Find which of `count` items, one a token, the usable tokens of two sentences have."""
        items, sentences = items[usable], self._sentence_numbers[usable]
        if not self._keeps_all:
            one_sentence = np.zeros(count, dtype=sentences.dtype)
            one_sentence[items] = sentences
            items = items[sentences != one_sentence[items]]
        is_shared = np.zeros(count, dtype=bool)
        is_shared[items] = True
        return is_shared

    def _depends_on_rare_word(self, template: str) -> Flags:
        """Find the tokens whose feature might change if a rare word were another word."""
        depends = np.zeros(len(self._places), dtype=bool)
        for term in terms(template):
            places = self._places
            if term.anchor:
                places = self._run_edges[term.anchor]
                depends |= self._rare_word_decides_edge[term.anchor]
            depends |= self._is_rare[places + term.offset]
        return depends

    @cached_property
    def _rare_word_decides_edge(self) -> dict[str, Flags]:
        """Whether a rare word stands between each token and the word just beyond its run.

        Both ends count: with or without a capital, any of those words would move the run's edge.
        """
        rare_so_far = np.cumsum(self._is_rare)
        firsts, lasts = self._run_edges["first"], self._run_edges["last"]
        return {
            "first": rare_so_far[self._places] > rare_so_far[firsts - 2],
            "last": rare_so_far[lasts + 1] > rare_so_far[self._places - 1],
        }

    @cached_property
    def _is_rare(self) -> Flags:
        """Whether each place on the line holds a word that occurs in only one sentence."""
        words, line = self._source("tokens")
        # Two entries are equal where a word was written with composed and decomposed accents.
        numbers, distinct = pd.factorize(np.array(words, dtype=object))
        token_words = numbers[line[self._places]]
        is_shared = self._is_shared(token_words, len(distinct), usable=slice(None))
        is_rare = np.zeros(len(line), dtype=bool)
        is_rare[self._places] = ~is_shared[token_words]
        return is_rare

    @cached_property
    def _sentence_numbers(self) -> Rows:
        """Number each token's sentence. Copies share a number, however they are split in tokens."""
        numbers: dict[str, int] = {}
        found = []
        for sentence in self._sentences:
            characters = "".join("".join(sentence.tokens).split())
            found.append(numbers.setdefault(unicodedata.normalize("NFC", characters), len(numbers)))
        return np.repeat(np.array(found, dtype=np.int32), self.packing.lengths)

    def _keys(self) -> Iterator[tuple[Keys, NDArray[np.integer]]]:
        """Give for each template some keys, and each token's choice among them."""
        for template in self._templates:
            parts = terms(template)
            key = _hash([template])
            found = [self._values(term) for term in parts]
            if len(parts) == 1:
                values, choice = found[0]
                keys = np.where(values == _hash([""]), NO_FEATURE, _mix(key, values))
            else:
                for values, choice in found:
                    key = _mix(key, values[choice])
                keys, choice = key, np.arange(len(key))
            if any(term.anchor for term in parts):
                keys = np.append(keys, np.uint64(NO_FEATURE))
                choice = np.where(self._is_in_run, choice, -1)
            yield keys, choice

    def _values(self, term: Term) -> tuple[Keys, NDArray[np.integer]]:
        name = term.attribute
        distinct, line = self._source(name if name in COLUMNS else "tokens")
        if name not in self._hashes:
            values = [*map(ATTRIBUTES.get(name, str), distinct), _BEYOND]
            numbers, unique = pd.factorize(np.array(values, dtype=object))
            self._hashes[name] = _hash(unique.tolist())[numbers]
        places = self._run_edges[term.anchor] if term.anchor else self._places
        return self._hashes[name], line[places + term.offset]

    @cached_property
    def _is_in_run(self) -> Flags:
        words, line = self._source("tokens")
        return np.asarray(np.take([word[0].isupper() for word in words], line[self._places]))

    @cached_property
    def _run_edges(self) -> dict[str, NDArray[np.int64]]:
        """The places of the first and last word of each token's run of capitalized words."""
        joins = self._is_in_run[:-1] & self._is_in_run[1:] & (np.diff(self._places) == 1)
        run = np.cumsum(np.append(False, ~joins))
        firsts = self._places[np.append(True, ~joins)]
        lasts = self._places[np.append(~joins, True)]
        return {"first": firsts[run], "last": lasts[run]}

    def _source(self, field: str) -> tuple[list[str], Rows]:
        """Give the distinct words or tags, and their numbers along the line."""
        if field not in self._sources:
            numbers: dict[str, int] = {}
            cells = chain.from_iterable(getattr(s, field) for s in self._sentences)
            found = [numbers.setdefault(cell, len(numbers)) for cell in cells]
            line = np.full(self._places[-1] + FARTHEST + 1, len(numbers), dtype=np.int32)
            line[self._places] = found
            self._sources[field] = [unicodedata.normalize("NFC", cell) for cell in numbers], line
        return self._sources[field]


def _hash(texts: Sequence[str]) -> Keys:
    encoded = (text.encode(errors="surrogatepass") for text in texts)
    digests = [hashlib.blake2s(content, digest_size=8).digest() for content in encoded]
    return np.frombuffer(b"".join(digests), "<u8")


def _mix(keys: Keys, values: Keys) -> Keys:
    mixed: Keys = (keys ^ values) * _MIXER
    mixed ^= mixed >> np.uint64(32)
    return mixed
