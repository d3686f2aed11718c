"""A system's predictions, kept as positions in the splits that they are for."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hpner.corpus.table import MentionTable
from hpner.errors import InputError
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
    content = json.dumps({"format": FORMAT_VERSION, "splits": splits})
    write_whole(folder / PREDICTIONS_NAME, content.encode())


def read_predictions(folder: Path) -> dict[str, Predicted]:
    path = folder / PREDICTIONS_NAME
    try:
        stored, found = json.loads(path.read_bytes()), {}
        if stored["format"] != FORMAT_VERSION:
            raise ValueError(f"they have format version {stored['format']!r}")
        for digest, split in stored["splits"].items():
            names = (column.name for column in fields(MentionTable))
            columns: list[NDArray[Any]] = [
                np.array(split[name], kind) for name, kind in zip(names, _KINDS, strict=True)
            ]
            if {column.shape for column in columns} != {(len(columns[0]),)}:
                raise ValueError("their columns differ in length")
            found[digest] = Predicted(split["corpus"], split["split"], MentionTable(*columns))
        if not found:
            raise ValueError("they are for no split")
    except (AttributeError, KeyError, OSError, TypeError, ValueError) as error:
        cause = (
            f"these predictions cannot be read ({error}); delete their folder, and add them again"
        )
        raise InputError.at(path, None, cause) from None
    return found
