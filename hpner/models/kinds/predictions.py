"""Another system's predictions, kept as positions in the splits that they are for."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from hpner.decoding.decodes import Decodes, FixedMentions
from hpner.models.model import Abilities, Model
from hpner.system import versioned
from hpner.system.errors import InputError, check_type, naming
from hpner.system.files import digest, write_whole
from hpner.text.digests import Text
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence

FORMAT_VERSION = 2  # version 1 has no invented strings
_COLUMN_TYPES = {
    "sentence": np.int64,
    "first": np.int64,
    "last": np.int64,
    "type": np.str_,
    "score": np.float64,
    "is_ragged": np.bool_,
}


@dataclass(frozen=True, eq=False)
class Predicted:
    """The mentions for one split. `corpus` and `split` are only names."""

    corpus: str
    split: str
    mentions: MentionTable


class Predictions(Model):
    """Each split's are kept under the digest of its tokens, so they outlast a corrected label.

    `more_types` are those that the system is taken to know, though it predicts none.
    """

    manifest = "predictions.json"
    place = "predictions"
    called = "a file of predictions"
    why_not_portable = "it holds predictions, and no model that could tag new text"

    def __init__(self, by_digest: dict[str, Predicted], more_types: Sequence[str] = ()) -> None:
        self.by_digest = by_digest
        tables = [predicted.mentions for predicted in by_digest.values()]
        types = {type_ for table in tables for type_ in table.type.tolist()}
        self.abilities = Abilities(
            tuple(sorted(types.union(more_types))),
            why_no_costs="it is a file of predictions",
            has_scores=all(table.has_scores for table in tables),
            can_tag=False,
        )
        self.identity = digest(self._as_json())
        self.corpus = next(iter(by_digest.values())).corpus

    @classmethod
    def open(cls, folder: Path) -> Self:
        with naming(folder):
            content = digest((folder / cls.manifest).read_bytes())
        return cls._parsed(folder, content)

    @classmethod
    @lru_cache(maxsize=64)  # every run of a page opens them
    def _parsed(cls, folder: Path, _content: str) -> Self:
        advice = "delete its folder, and add the predictions again"
        with versioned.loaded(folder / cls.manifest, FORMAT_VERSION, advice) as stored:
            if not stored["splits"]:
                raise ValueError("it is for no split")
            return cls({key: _from_stored(split) for key, split in stored["splits"].items()})

    def covers(self, text: Text) -> bool:
        return text.tokens_digest in self.by_digest

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        predicted = self.by_digest[Text(sentences).tokens_digest]
        return FixedMentions(predicted.mentions, self.abilities.types)

    def renamed(self, renames: Mapping[str, str | None]) -> Self:
        for old in renames:
            check_type(old, self.abilities.types, "these predictions'")
        by_digest = {
            key: replace(predicted, mentions=predicted.mentions.renamed(renames))
            for key, predicted in self.by_digest.items()
        }
        types = ((renames.get(type_, type_) or "").strip() for type_ in self.abilities.types)
        return type(self)(by_digest, more_types=list(filter(None, types)))

    def save(self, folder: Path) -> None:
        write_whole(folder / self.manifest, self._as_json())

    def _as_json(self) -> bytes:
        splits = {key: _as_stored(predicted) for key, predicted in self.by_digest.items()}
        return versioned.dumped(FORMAT_VERSION, {"splits": splits})


def check_scores(path: Path, mentions: MentionTable) -> None:
    """Refuse a file of predictions on whose scores no threshold can act."""
    scores = mentions.score[~np.isnan(mentions.score)]
    if 0 < len(scores) < len(mentions):
        cause = f"{len(mentions) - len(scores):,} of its {len(mentions):,} mentions have no score"
        raise InputError.at(path, None, f"{cause}; give all of them one, or none")
    if len(scores) and not 0 <= scores.min() <= scores.max() <= 1:
        cause = f"its scores run from {scores.min():g} to {scores.max():g}"
        raise InputError.at(path, None, f"{cause}, and thresholds from 0 to 1; rescale them")


def _as_stored(predicted: Predicted) -> dict[str, Any]:
    table = predicted.mentions
    return {
        "corpus": predicted.corpus,
        "split": predicted.split,
        **{name: getattr(table, name).tolist() for name in ("sentence", "first", "last", "type")},
        "score": [None if math.isnan(score) else score for score in table.score.tolist()],
        "is_ragged": table.ragged.tolist(),
        "invented": table.strings[table.is_invented].tolist(),
    }


def _from_stored(stored: dict[str, Any]) -> Predicted:
    columns: dict[str, Any] = {
        name: np.array(stored[name], dtype) for name, dtype in _COLUMN_TYPES.items()
    }
    if {column.shape for column in columns.values()} != {(len(columns["sentence"]),)}:
        raise ValueError("its columns differ in length")
    table = MentionTable(**columns)
    invented = stored.get("invented", [])  # a string for each row that has no tokens
    if [type(string) for string in invented] != [str] * table.is_invented.sum():
        raise ValueError("its invented strings do not fit its rows")
    if invented:
        strings = table.strings
        strings[table.is_invented] = invented
        table = replace(table, invented=strings)
    return Predicted(stored["corpus"], stored["split"], table)
