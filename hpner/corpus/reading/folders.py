"""Listing a folder, with the reason for each entry that is none of its text or data."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from hpner.corpus.reading.sidecar import SIDECAR_NAME
from hpner.system import locations

SETTINGS_FILES = (SIDECAR_NAME, "dataset_info.json")
_LEFTOVER = re.compile(r"~.*|.*(~|\.bak|\.orig)|__macosx|thumbs\.db|desktop\.ini", re.IGNORECASE)
DESCRIPTIONS = ("readme", "license", "licence")
WORKSPACE_PARTS = frozenset({
    "audits", "cache", "corpora", "corrections", "jobs", "models", "papers", "predictions",
    "removed-corpora.json", "reviews", "tries",
})  # fmt: skip


class Entry(NamedTuple):
    path: Path
    left_out: str | None  # what it is one of, if it is not to be read


def entries_in(folder: Path) -> list[Entry]:
    """List a folder in order of name. It may be the workspace, with the user's own files in it."""
    home = locations.home()
    is_workspace = os.path.isdir(home) and folder.samefile(home)  # noqa: PTH112, as it never raises
    entries = []
    with os.scandir(folder) as listing:
        for found in sorted(listing, key=lambda each: each.name):
            path = folder / found.name
            reason = why_left_out(found.name)
            if not reason and is_workspace and found.name in WORKSPACE_PARTS:
                reason = "the workspace's own files and folders"
            if not reason and _is_a_folder(found) and _leads_back(path):
                reason = "links to a folder above them"
            entries.append(Entry(path, reason))
    return entries


def why_left_out(name: str) -> str | None:
    """Say what a file is one of, if its name shows that it is no text or data."""
    if name.startswith("."):
        return "hidden files and folders"
    if name in SETTINGS_FILES:
        return "files that say how to read the others"
    return "backups and system files" if _LEFTOVER.fullmatch(name) else None


def is_a_description(name: str) -> bool:
    """Say whether a file is a README or a licence, which is text and yet no part of a corpus."""
    return name.lower().partition(".")[0] in DESCRIPTIONS


def _is_a_folder(found: os.DirEntry[str]) -> bool:
    try:
        return found.is_dir()
    except OSError:  # reading it will say why
        return False


def _leads_back(folder: Path) -> bool:
    """Say whether a folder is a link through which a search would come to itself again."""
    target = folder.resolve()
    if target == folder.parent.resolve() / folder.name:
        return False
    above = Path(os.path.abspath(folder)).parents  # noqa: PTH100, since links must stay
    return any(parent.resolve().is_relative_to(target) for parent in above)
