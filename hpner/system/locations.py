"""Where hpner's own files and the user's live."""

import os
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the checkout's top level inside the package.
_TOP_LEVEL = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent

APP = _TOP_LEVEL / "app.py"
SHIPPED_CHECKPOINTS = _TOP_LEVEL / "checkpoints"
SHIPPED_RESULTS = PACKAGE / "results"
TEMPLATES = PACKAGE / "templates"
SAMPLE_CORPUS = PACKAGE / "sample"
POINT_NAME = "point.json"  # the file that makes a folder an export


def user_path(given: str | Path) -> Path:
    """Expand a leading ~. `Path.expanduser` would raise on a file's name such as ~draft.txt."""
    return Path(os.path.expanduser(given))  # noqa: PTH111


def home() -> Path:
    """Give the workspace, which holds the user's own models and corpora."""
    return user_path(os.environ.get("HPNER_HOME") or "hpner-workspace")


def corpora_folder() -> Path | None:
    """Give the further folder of corpora that the app lists, if there is one."""
    folder = os.environ.get("HPNER_CORPORA")
    return user_path(folder) if folder else None
