"""Print what the tests need, with each library at the lower bound that pyproject.toml gives it."""

import re
import tomllib
from pathlib import Path

PROJECT_FILE = Path(__file__).parents[1] / "pyproject.toml"
_CHOSEN_BY_TORCH = {"triton"}


def name_of(requirement: str) -> str:
    return re.split(r"[^\w-]", requirement)[0]


def oldest_requirements() -> list[str]:
    project = tomllib.loads(PROJECT_FILE.read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    tools = extras.pop("dev")
    libraries = project["dependencies"] + [each for extra in extras.values() for each in extra]
    decided = {name_of(library) for library in libraries} | _CHOSEN_BY_TORCH
    pinned = [library.replace(">=", "==") for library in libraries]
    return pinned + [tool for tool in tools if name_of(tool) not in decided]


if __name__ == "__main__":
    print("\n".join(oldest_requirements()))
