"""Loading the tagger that a package holds."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from hpner.models import registry
from hpner.models.folders import README_NAME
from hpner.models.model import Loading
from hpner.models.point import read_point
from hpner.models.tagger import Tagger
from hpner.system.errors import InputError

MODEL_FOLDER = "model"


@dataclass(frozen=True)
class PackagedTagger(Tagger):
    """A tagger with its `card`, which gives the promise and the licences in words."""

    card: str = field(default="", repr=False)

    def save(self, folder: str | Path, *, overwrite: bool = False) -> NoReturn:
        raise InputError("a packaged tagger cannot be saved; install its wheel where you need it")


def load_from(package: Path) -> PackagedTagger:
    folder = package / MODEL_FOLDER
    model = registry.open_model(folder).load(Loading("cpu"))
    card = (package / README_NAME).read_text("utf-8")
    return PackagedTagger(package.name, model, read_point(folder), card)
