"""An operating point as a folder that tags with no further options."""

import io
import shutil
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from hpner.errors import InputError
from hpner.store.card import CARD_NAME, TENSOR_FILE
from hpner.store.files import new_folder
from hpner.store.hub import HUB_CARD_NAME, HubCard, write_hub_card
from hpner.store.points import POINT_NAME, Point, read_point, write_point
from hpner.workflows import hub, promise_text

_HOW_TO_RUN = """To run it:
    hpner tag THIS_FOLDER notes.txt --text
    hpner.load("THIS_FOLDER").tag(["Some text."])"""
_HOW_TO_APPLY = f"""hpner cannot run this system. Keep each mention whose score is at least
its type's threshold in {POINT_NAME}, and none of a type under "left_out"."""

_CARD, _MODEL = "README.txt", "model"
Source = Path | HubCard | None


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Call it before tuning, so that an unusable folder costs no time."""
    try:
        place = folder.resolve()
        names = {path.name for path in place.iterdir()} if place.exists() else set()
    except OSError as error:
        raise InputError.from_os(error, folder) from None
    own = {POINT_NAME, _CARD, CARD_NAME, HUB_CARD_NAME, *[_MODEL] * (HUB_CARD_NAME in names)}
    others = (
        {n for n in names - own if not TENSOR_FILE.fullmatch(n)} if POINT_NAME in names else names
    )
    if others:
        raise InputError.at(
            folder, None, f"it holds {min(others)}, which is no export's; choose a new folder"
        )
    if read_point(place) and not overwrite:
        raise InputError.at(
            folder, None, "an export is here; choose another folder, or use --overwrite"
        )


def export(source: Source, point: Point, folder: Path, *, overwrite: bool = False) -> None:
    """`source` is None for a file of predictions, of which only the thresholds can be exported."""
    check_destination(folder, overwrite=overwrite)
    with new_folder(folder, replacing=overwrite, last=(CARD_NAME, HUB_CARD_NAME)) as partial:
        if isinstance(source, Path):
            from hpner.store import checkpoints  # it loads torch

            checkpoints.write(checkpoints.read(source), partial)
        elif source:
            write_hub_card(partial, source if source.revision else _with_files(source, partial))
        write_point(partial, point)
        usage = _HOW_TO_RUN if source else _HOW_TO_APPLY
        (partial / _CARD).write_text(promise_text.card(point, usage), "utf-8")


def zipped(source: Source, point: Point, name: str) -> bytes:
    archive = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(archive, "w") as file:
        export(source, point, Path(scratch) / name)
        for path in sorted(Path(scratch).rglob("*")):
            file.write(path, path.relative_to(scratch))
    return archive.getvalue()


def _with_files(card: HubCard, folder: Path) -> HubCard:
    """A commit on the hub never changes. A folder may, so it is copied."""
    (folder / _MODEL).mkdir()
    for path in hub.files_of(card):
        shutil.copyfile(path, folder / _MODEL / path.name)
    return replace(card, source=_MODEL)
