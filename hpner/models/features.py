"""Sentences to the features that templates find in them.

A feature is known by a 64-bit hash of its template and values, so a model stores no word.
"""

import hashlib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from hpner.corpus.sentences import Sentence
from hpner.corpus.table import token_counts
from hpner.models.templates import ATTRIBUTES, COLUMNS, FARTHEST, Term, check_columns, terms
from hpner.structs import Packing

Keys = NDArray[np.uint64]
Rows = NDArray[np.int32]
NO_FEATURE = 0  # both the key and the row
_BEYOND = "\n"  # every attribute's value outside the sentence
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class FeatureText:
    """`rows` is [token, template]: the row of each feature's weights."""

    packing: Packing
    rows: Rows


class Observations:
    """Work on a word is done once, however often it occurs."""

    def __init__(
        self, sentences: Sequence[Sentence], templates: Sequence[str], device: torch.device
    ) -> None:
        check_columns(templates, sentences)
        self.packing = Packing(token_counts(sentences), device)
        self._sentences, self._templates = sentences, templates
        # Tokens lie on one line with a margin around each sentence, so an offset is an addition.
        margins = np.repeat(np.arange(1, len(sentences) + 1) * FARTHEST, self.packing.lengths)
        self._places = np.arange(len(margins)) + margins
        self._sources: dict[str, tuple[list[str], Rows]] = {}
        self._hashes: dict[str, Keys] = {}

    def look_up(self, known: pd.Index) -> FeatureText:
        """`known` holds each row's key."""
        columns = [
            known.get_indexer(pd.Index(keys)).clip(min=NO_FEATURE).astype(np.int32)[choice]
            for keys, choice in self._keys()
        ]
        return FeatureText(self.packing, np.stack(columns).T.copy())

    def enrol(self) -> tuple[Keys, FeatureText]:
        """Every feature here gets a row."""
        known = [np.array([NO_FEATURE], np.uint64)]
        columns = []
        count = 1
        for keys, choice in self._keys():
            is_used = np.zeros(len(keys), dtype=bool)
            is_used[choice] = True
            is_used &= keys != NO_FEATURE
            rows = np.zeros(len(keys), dtype=np.int32)
            numbers, distinct = pd.factorize(keys[is_used])
            rows[is_used] = numbers + count
            columns.append(rows[choice])
            known.append(distinct)
            count += len(distinct)
        return np.concatenate(known), FeatureText(self.packing, np.stack(columns).T.copy())

    def _keys(self) -> Iterator[tuple[Keys, NDArray[np.integer]]]:
        """For each template, some keys and each token's choice among them."""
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
    def _is_in_run(self) -> NDArray[np.bool_]:
        words, line = self._source("tokens")
        return np.asarray(np.take([word[0].isupper() for word in words], line[self._places]))

    @cached_property
    def _run_edges(self) -> dict[str, NDArray[np.int64]]:
        """The places of the first and last word of each token's run of capitalized words."""
        joins = self._is_in_run[:-1] & self._is_in_run[1:] & (np.diff(self._places) == 1)
        run = np.cumsum(np.append(False, ~joins))
        firsts, lasts = self._places[np.append(True, ~joins)], self._places[np.append(~joins, True)]
        return {"first": firsts[run], "last": lasts[run]}

    def _source(self, field: str) -> tuple[list[str], Rows]:
        """The distinct words or tags, and their numbers along the line."""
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
