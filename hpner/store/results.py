"""The aggregate results of `hpner reproduce`. They hold figures, and nothing of a corpus's text."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from hpner import locations
from hpner.errors import InputError
from hpner.store.files import write_whole

FORMAT_VERSION = 1
RESULTS_NAME = "results.json"


@dataclass(frozen=True)
class Results:
    setup: dict[str, Any]
    table_1: list[dict[str, Any]]
    table_2: list[dict[str, Any]]
    figure_2: list[dict[str, Any]]
    costs: list[dict[str, Any]]
    claims: list[dict[str, Any]]

    def to_json(self) -> str:
        """A row a line, so that a new run makes a diff that can be read."""

        def dumped(value: object) -> str:
            if isinstance(value, list):
                return "[\n" + ",\n".join(map(dumped, value)) + "\n]"
            return json.dumps(value, ensure_ascii=False)

        parts = {"format": FORMAT_VERSION, **asdict(self)}
        return (
            "{\n" + ",\n".join(f'"{key}": {dumped(part)}' for key, part in parts.items()) + "\n}\n"
        )


def listed() -> dict[str, Path]:
    """The shipped results, then the user's."""
    own = sorted((locations.home() / "papers").glob(f"*/{RESULTS_NAME}"))
    return {"CoNLL-2003, as shipped": locations.SHIPPED_RESULTS} | {p.parent.name: p for p in own}


def write_results(path: Path, results: Results) -> None:
    write_whole(path, results.to_json().encode())


def read_results(path: Path) -> Results:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT_VERSION:
            raise ValueError(f"they have format version {stored['format']!r}")
        return Results(*(stored[part.name] for part in fields(Results)))
    except (OSError, KeyError, TypeError, ValueError) as error:
        cause = f"these results cannot be read ({error}); run hpner reproduce again"
        raise InputError.at(path, None, cause) from None
