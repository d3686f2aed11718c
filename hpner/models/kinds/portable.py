"""A network as a package holds it: `portable.json`, and files for numpy and ONNX Runtime."""

import importlib
import re
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from hpner.decoding.decodes import Decodes
from hpner.models.file_digests import content_digest, files_digest
from hpner.models.model import Abilities, Loading, Model
from hpner.networks.portable.reader import Converted, Reader, ReaderName
from hpner.system import versioned
from hpner.system.errors import InputError, naming
from hpner.system.files import contents, json_digest, write_whole
from hpner.text.sentences import Sentence
from hpner.text.splitting.splitter import Splitter

FORMAT_VERSION = 1
_ADVICE = "build the package again"
_FILE_NAME = re.compile(r"([a-z]+\d*)-[0-9a-f]{12}\.[a-z]+")  # its role, digest and suffix


@dataclass(frozen=True)
class PortableCard:
    reader: ReaderName
    design: dict[str, Any]
    files: tuple[str, ...]
    abilities: Abilities
    splitter: Splitter | None
    credits: tuple[str, ...]

    def __post_init__(self) -> None:
        if not all(map(_FILE_NAME.fullmatch, self.files)):
            raise ValueError("a file's name is not a role and a digest")


class Portable(Model):
    """Checkpoints and Hugging Face models become this kind. Its files are named by content."""

    manifest = "portable.json"
    called = "a packaged network"
    why_not_portable = None

    def __init__(self, card: PortableCard, folder: Path, reader: Reader | None = None) -> None:
        self._card = card
        self._folder = folder
        self._reader = reader
        self.abilities = card.abilities
        self.identity = json_digest([self.manifest, card.design, card.files])
        self.splitter = card.splitter
        self.credits = card.credits
        self.modules = (f"hpner.networks.portable.{card.reader}",)

    @classmethod
    def open(cls, folder: Path) -> Self:
        card = versioned.read(folder / cls.manifest, FORMAT_VERSION, PortableCard, _ADVICE)
        return cls(card, folder.absolute())

    @classmethod
    def files_in(cls, folder: Path) -> set[str]:
        names = contents(folder)
        if cls.manifest not in names:
            return set()
        return {cls.manifest, *filter(_FILE_NAME.fullmatch, names)}

    def verify(self) -> None:
        for path in self._paths():
            if not path.is_file():
                raise InputError.at(path, None, f"this file is missing; {_ADVICE}")
            if not path.stem.endswith(_mark(files_digest([path]))):
                raise InputError.at(path, None, f"this file has changed; {_ADVICE}")

    def load(self, loading: Loading) -> Self:
        """Load its weights. It runs on the CPU, whatever the device."""
        if self._reader:
            return self
        self.verify()
        files = {path.name.partition("-")[0]: path for path in self._paths()}
        reader = importlib.import_module(self.modules[0]).load(self._card.design, files)
        return type(self)(self._card, self._folder, reader)

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        assert self._reader, "load it first"
        return self._reader.read(sentences)

    def save(self, folder: Path) -> None:
        self.save_portable(folder, folder)

    def save_portable(self, folder: Path, shared: Path) -> None:
        for path in self._paths():
            with naming(path):
                shutil.copyfile(path, shared / path.name)
        _write_card(folder, self._card)

    def _paths(self) -> list[Path]:
        """Find its files, in its own folder or else beside it."""
        paths = []
        for name in self._card.files:
            shared = self._folder.parent / name
            paths.append(shared if shared.is_file() else self._folder / name)
        return paths


def save_converted(
    model: Model, converted: Converted, credits: Sequence[str], folder: Path, shared: Path
) -> None:
    """Write a model's portable form. Equal files of an ensemble's members are written once."""
    names = []
    for name, content in converted.files.items():
        role, suffix = name.split(".")
        path = shared / f"{role}-{_mark(content_digest(content))}.{suffix}"
        if not path.exists():
            write_whole(path, content)
        names.append(path.name)
    card = PortableCard(
        converted.reader,
        converted.design,
        tuple(names),
        model.abilities,
        model.splitter,
        tuple(credits),
    )
    _write_card(folder, card)


def _mark(digest: str) -> str:
    """Give the part of a digest that stands in a file's name."""
    return digest[:12]


def _write_card(folder: Path, card: PortableCard) -> None:
    content = versioned.dumped(FORMAT_VERSION, asdict(card), indent=1)
    write_whole(folder / Portable.manifest, content)
