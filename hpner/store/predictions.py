"""A system's predictions, kept as positions in the splits that they are for."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hpner import versioned
from hpner.corpus.table import MentionTable
from hpner.store.files import write_whole

FORMAT_VERSION = 1
PREDICTIONS_NAME = "predictions.json"
_KINDS = (np.int64, np.int64, np.int64, np.str_, np.float64, np.bool_)


@dataclass(frozen=True, eq=False)
class Predicted:
    """`corpus` and `split` are only names. The digest of a split's tokens says what it is for."""

    corpus: str
    split: str
    mentions: MentionTable


def write_predictions(folder: Path, by_digest: dict[str, Predicted]) -> None:
    splits = {}
    for digest, predicted in by_digest.items():
        table = predicted.mentions
        columns = {
            name: getattr(table, name).tolist() for name in ("sentence", "first", "last", "type")
        }
        columns["score"] = [None if np.isnan(score) else score for score in table.score.tolist()]
        columns["is_ragged"] = table.ragged.tolist()
        splits[digest] = {"corpus": predicted.corpus, "split": predicted.split, **columns}
    write_whole(folder / PREDICTIONS_NAME, versioned.dumped(FORMAT_VERSION, {"splits": splits}))


def read_predictions(folder: Path) -> dict[str, Predicted]:
    advice = "delete its folder, and add the predictions again"
    with versioned.loaded(folder / PREDICTIONS_NAME, FORMAT_VERSION, advice) as stored:
        if not stored["splits"]:
            raise ValueError("it is for no split")
        return {digest: _predicted(split) for digest, split in stored["splits"].items()}


def _predicted(split: dict[str, Any]) -> Predicted:
    names = (column.name for column in fields(MentionTable))
    columns: list[NDArray[Any]] = [
        np.array(split[n], k) for n, k in zip(names, _KINDS, strict=True)
    ]
    if {column.shape for column in columns} != {(len(columns[0]),)}:
        raise ValueError("its columns differ in length")
    return Predicted(split["corpus"], split["split"], MentionTable(*columns))
