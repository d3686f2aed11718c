"""Writing a model and its operating point as a folder that tags with no further options."""

import io
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from hpner.models import promise_text
from hpner.models.folders import README_NAME, Export, saving
from hpner.models.model import Model
from hpner.models.point import AnyPoint, write_point
from hpner.system.errors import InputError
from hpner.system.locations import POINT_NAME

_NOT_FOR_SHARING = (
    "Share this folder only with those who may read its training text, which can be rebuilt from "
    "it.\nIts feature model is from an earlier release. Train it again to be rid of that.\n\n"
)
_HOW_TO_RUN = """To run it:
    hpner tag THIS_FOLDER notes.txt --text
    hpner.load("THIS_FOLDER").tag(["Some text."])"""
_HOW_TO_APPLY = f"""hpner cannot run this system. Keep each mention whose score is at least
its type's threshold in {POINT_NAME}, and none of a type under "left_out"."""


def require_a_promise(point: AnyPoint, folder: Path) -> None:
    """Refuse to write to a folder if no type is promised, and say why none is."""
    if not point.promised_types:
        reasons = " ".join(promise_text.about_types(point))
        raise InputError(f"no type can be promised, so nothing is written to {folder}. {reasons}")


def export(model: Model, point: AnyPoint, folder: Path, *, overwrite: bool = False) -> None:
    """Save an export. Of a model that cannot tag new text, it holds the thresholds alone."""
    point = replace(point, libraries=point.libraries or model.abilities.libraries)
    with saving(folder, Export, overwrite=overwrite) as staged:
        if model.abilities.can_tag:
            model.save(staged)
        write_point(staged, point)
        usage = _HOW_TO_RUN if model.abilities.can_tag else _HOW_TO_APPLY
        warning = _NOT_FOR_SHARING if model.gives_text_away() else ""
        (staged / README_NAME).write_text(warning + promise_text.card(point, usage), "utf-8")


def zipped(model: Model, point: AnyPoint, name: str) -> bytes:
    archive = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(archive, "w") as file:
        export(model, point, Path(scratch) / name)
        for path in sorted(Path(scratch).rglob("*")):
            file.write(path, path.relative_to(scratch))
    return archive.getvalue()
