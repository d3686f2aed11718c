"""Finding a pipeline's folder, and loading it. No code in that folder or package is run."""

import importlib.util
import shutil
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from hpner.models.file_digests import files_digest
from hpner.system import locations
from hpner.system.errors import InputError, naming

if TYPE_CHECKING:
    from spacy.language import Language

_CONFIG_NAME, _META_NAME = "config.cfg", "meta.json"
_COMMON_PARTS = (_CONFIG_NAME, _META_NAME, "tokenizer", "vocab", "LICENSE", "LICENSES_SOURCES")


@dataclass(frozen=True)
class PipelineFiles:
    """A pipeline on disk. Two are equal if their content is."""

    folder: Path = field(compare=False)
    components: tuple[str, ...]  # each may have a file or a folder of its name
    digest: str

    @classmethod
    def of(cls, folder: Path, components: tuple[str, ...]) -> "PipelineFiles":
        with naming(folder):
            return cls(folder, components, files_digest(_paths(folder, components)))

    def verify(self) -> None:
        if self.of(self.folder, self.components) != self:
            cause = "this pipeline's files have changed or gone; add it, or export it, again"
            raise InputError.at(self.folder, None, cause)

    def copy_to(self, folder: Path) -> None:
        """Copy the pipeline, without anything else that its folder holds."""
        for path in _paths(self.folder, self.components):
            copy = folder / path.relative_to(self.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        self.verify()

    @lru_cache(maxsize=4)  # noqa: B019
    def loaded(self) -> "Language":
        self.verify()
        return load_pipeline(self.folder)


def installed_pipelines() -> list[str]:
    return sorted(metadata.entry_points(group="spacy_models").names)


def holds_a_pipeline(folder: Path) -> bool:
    return (folder / _CONFIG_NAME).is_file() and (folder / _META_NAME).is_file()


def pipeline_folder(name: str) -> Path:
    """Find a folder, or else an installed package. A package keeps its pipeline one level down."""
    place = locations.user_path(name)
    if not (name and place.is_dir()):
        package = importlib.util.find_spec(name) if name.isidentifier() else None
        if not (package and package.origin):
            advice = "install a pipeline, as with python -m spacy download en_core_web_sm"
            raise InputError(f"spacy:{name}: no such folder or package; {advice}, or give a folder")
        place = Path(package.origin).parent
    if holds_a_pipeline(place):
        return place.absolute()
    inside = sorted(filter(holds_a_pipeline, place.glob("*/")))
    if len(inside) == 1:
        return inside[0].absolute()
    if inside:
        raise InputError(f"spacy:{name}: it holds several pipelines; give one, such as {inside[0]}")
    cause = f"it has no {_CONFIG_NAME} and {_META_NAME}, as a pipeline of spaCy 3 does"
    raise InputError(f"spacy:{name}: {cause}")


def load_pipeline(folder: Path) -> "Language":
    import spacy

    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\[W036\]")  # of a ruler, before its patterns load
            return spacy.load(folder)
    except MemoryError:
        raise
    except Exception as error:  # each component has its own way to fail at a damaged file
        cause = " ".join(str(error).split())[:300]
        if cause.startswith(("[E002]", "[E893]")):
            advice = "install the package that registers it, since hpner runs no code in a pipeline"
            cause = f"{cause.partition('. ')[0]}; {advice}"
        raise InputError.at(folder, None, f"spaCy cannot load this pipeline: {cause}") from None


def _paths(folder: Path, components: tuple[str, ...]) -> list[Path]:
    wanted = {*_COMMON_PARTS, *components}
    parts = [part for part in folder.iterdir() if part.name in wanted]
    found = [path for part in parts for path in (part, *part.rglob("[!.]*"))]
    files = filter(Path.is_file, found)
    return sorted(files, key=lambda path: path.parts)  # Windows would sort paths without case
