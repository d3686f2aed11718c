"""An operating point as a folder that tags with no further options."""

import io
import tempfile
import zipfile
from pathlib import Path

from hpner.errors import InputError
from hpner.store.card import CARD_NAME, TENSOR_FILE
from hpner.store.ensembles import ENSEMBLE_NAME, MEMBERS
from hpner.store.files import check_writable, contents, new_folder
from hpner.store.hub import HUB_CARD_NAME
from hpner.store.points import POINT_NAME, Point, read_point, write_point
from hpner.workflows.exports import promise_text
from hpner.workflows.models.copying import HUB_FILES, copy_model
from hpner.workflows.models.sources import Runnable

_HOW_TO_RUN = """To run it:
    hpner tag THIS_FOLDER notes.txt --text
    hpner.load("THIS_FOLDER").tag(["Some text."])"""
_HOW_TO_APPLY = f"""hpner cannot run this system. Keep each mention whose score is at least
its type's threshold in {POINT_NAME}, and none of a type under "left_out"."""

_CARD = "README.txt"
_MODEL_CARDS = {CARD_NAME: CARD_NAME, HUB_CARD_NAME: HUB_FILES, ENSEMBLE_NAME: MEMBERS}


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Call it before tuning, so that an unusable folder costs no time."""
    names = contents(folder)
    check_writable(folder)
    others = set(names)
    if POINT_NAME in names:
        others -= {POINT_NAME, _CARD, *_MODEL_CARDS, *filter(TENSOR_FILE.fullmatch, names)}
        others -= {beside for card, beside in _MODEL_CARDS.items() if card in names}
    if others:
        raise InputError.at(
            folder, None, f"it holds {min(others)}, which is no export's; choose a new folder"
        )
    if read_point(folder.resolve()) and not overwrite:
        raise InputError.at(
            folder, None, "an export is here; choose another folder, or use --overwrite"
        )


def export(model: Runnable | None, point: Point, folder: Path, *, overwrite: bool = False) -> None:
    """`model` is None for a file of predictions, of which only the thresholds can be exported."""
    check_destination(folder, overwrite=overwrite)
    with new_folder(folder, replacing=overwrite, last=_MODEL_CARDS) as partial:
        if model:
            copy_model(model, partial)
        write_point(partial, point)
        usage = _HOW_TO_RUN if model else _HOW_TO_APPLY
        (partial / _CARD).write_text(promise_text.card(point, usage), "utf-8")


def zipped(model: Runnable | None, point: Point, name: str) -> bytes:
    archive = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(archive, "w") as file:
        export(model, point, Path(scratch) / name)
        for path in sorted(Path(scratch).rglob("*")):
            file.write(path, path.relative_to(scratch))
    return archive.getvalue()
