"""The aggregate results of `hpner reproduce`. They hold figures, and nothing of a corpus's text."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from hpner.system import locations, versioned
from hpner.system.files import write_whole

FORMAT_VERSION = 1
RESULTS_NAME = "results.json"
CURVES_NAME = "curves.json"
TRIALS_FOLDER = "trials"  # beside that file
Row = dict[str, Any]
_SHIPPED_CURVES = {"conll2002-nl": "Dutch", "conll2002-es": "Spanish", "jnlpba": "JNLPBA"}


@dataclass(frozen=True)
class Results:
    """The results of the high-precision paper."""

    setup: dict[str, Any]
    table_1: list[Row]
    table_2: list[Row]
    figure_2: list[Row]
    costs: list[Row]
    claims: list[Row]


@dataclass(frozen=True)
class Curves:
    """The results of the structure regularization paper."""

    setup: dict[str, Any]
    screening: list[Row]
    curves: list[Row]
    effects: list[Row]


@dataclass(frozen=True)
class Trials:
    """Some finished runs, towards `Curves`."""

    runs: list[Row]


Stored = TypeVar("Stored", Results, Curves, Trials)


def listed() -> dict[str, Path]:
    """List the high-precision paper's results: the shipped ones, then the user's."""
    shipped = {"CoNLL-2003, as shipped": locations.SHIPPED_RESULTS / "conll2003.json"}
    return shipped | _in_the_workspace(RESULTS_NAME)


def listed_curves() -> dict[str, Path]:
    shipped = {
        f"{name}, as shipped": locations.SHIPPED_RESULTS / f"curves-{corpus}.json"
        for corpus, name in _SHIPPED_CURVES.items()
    }
    return shipped | _in_the_workspace(CURVES_NAME)


def as_json(results: Results | Curves | Trials) -> str:
    """Write each row on a line, so that a new run makes a diff that can be read."""

    def dumped(value: object) -> str:
        if isinstance(value, list):
            return "[\n" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in value) + "\n]"
        return json.dumps(value, ensure_ascii=False)

    parts = {"format": FORMAT_VERSION, **asdict(results)}
    return "{\n" + ",\n".join(f'"{key}": {dumped(part)}' for key, part in parts.items()) + "\n}\n"


def write_results(path: Path, results: Results | Curves | Trials) -> None:
    write_whole(path, as_json(results).encode())


def read_results(path: Path, kind: type[Stored]) -> Stored:
    return versioned.read(path, FORMAT_VERSION, kind, "delete it, and run hpner reproduce again")


def _in_the_workspace(name: str) -> dict[str, Path]:
    return {p.parent.name: p for p in sorted((locations.home() / "papers").glob(f"*/{name}"))}
