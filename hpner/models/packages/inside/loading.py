"""Loading the tagger that a package holds."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from hpner.models import registry
from hpner.models.folders import README_NAME
from hpner.models.model import Loading
from hpner.models.point import read_point
from hpner.models.tagger import Tagger
from hpner.system import versioned
from hpner.system.errors import InputError
from hpner.system.files import write_whole

FORMAT_VERSION = 1
MODEL_FOLDER = "model"
NAMES_FILE = "unpromised-names.json"


@dataclass(frozen=True)
class PackagedTagger(Tagger):
    """A tagger with its `card`, which gives the promise and the licences in words."""

    card: str = field(default="", repr=False)
    name_hashes: frozenset[int] = field(default=frozenset(), repr=False)

    def unpromised_names(self) -> set[int]:
        return set(self.name_hashes)

    def save(self, folder: str | Path, *, overwrite: bool = False) -> NoReturn:
        raise InputError("a packaged tagger cannot be saved; install its wheel where you need it")


def load_from(package: Path) -> PackagedTagger:
    model = registry.open_model(package / MODEL_FOLDER).load(Loading("cpu"))
    card = (package / README_NAME).read_text("utf-8")
    name_hashes = read_unpromised_names(package)
    return PackagedTagger(package.name, model, read_point(package), card, name_hashes)


def read_unpromised_names(folder: Path) -> frozenset[int]:
    with versioned.loaded(folder / NAMES_FILE, FORMAT_VERSION, "install it again") as stored:
        return frozenset(stored["hashes"])


def write_unpromised_names(folder: Path, tagger: Tagger) -> None:
    """Keep the hashes of the names in training, only if the promise is for all other names."""
    content = {"hashes": sorted(tagger.unpromised_names())}
    write_whole(folder / NAMES_FILE, versioned.dumped(FORMAT_VERSION, content))
