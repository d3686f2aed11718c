"""A corpus: a folder of splits under their usual names, or one file."""

import re
from dataclasses import dataclass
from pathlib import Path

from hpner.corpus.corrections.anchors import Anchors
from hpner.corpus.corrections.correction import Correction
from hpner.corpus.corrections.layer import lay_over
from hpner.corpus.documents import hold_out
from hpner.corpus.files import read_file
from hpner.corpus.formats.brat import holds_brat
from hpner.corpus.reading.folders import why_left_out
from hpner.corpus.reading.options import Note, ReadOptions
from hpner.corpus.reading.shards import joined, shards_of
from hpner.system.errors import InputError
from hpner.text.sentences import Sentence

WHOLE = "all"
_SPLIT_NAMES = {
    "train": ("train", "training"),
    "dev": ("dev", "devel", "development", "val", "valid", "validation", "testa"),
    "test": ("test", "testing", "testb"),
}


@dataclass(frozen=True)
class Corpus:
    """A corpus's splits, each a file, a brat folder or shards. A lone one is the split `all`.

    Any `corrections` are laid over what the files say.
    """

    path: Path
    files: dict[str, Path]
    options: ReadOptions | None = None
    corrections: tuple[Correction, ...] = ()

    @classmethod
    def open(cls, path: Path, options: ReadOptions | None = None) -> "Corpus":
        if not (path.exists() or shards_of(path)):
            raise InputError.at(path, None, "no such file or folder")
        return cls(path, _split_files(path) if path.is_dir() else {WHOLE: path}, options)

    @property
    def name(self) -> str:
        return self.path.resolve().name

    @property
    def holds_dev_out(self) -> bool:
        return "dev" not in self.files

    @property
    def evaluation_splits(self) -> tuple[str, ...]:
        """The splits to evaluate on. Dev is first, since settings are chosen on it."""
        present = {*self.files, "dev"} if "train" in self.files else set(self.files)
        return tuple(name for name in ("dev", "test", WHOLE) if name in present)

    def split(self, name: str) -> list[Sentence]:
        if name == "dev" and self.holds_dev_out:
            return self.train_and_dev()[1]
        return self.corrected(name, read_file(self.files[name], self.options))

    def corrected(self, name: str, sentences: list[Sentence]) -> list[Sentence]:
        """Lay a file's corrections over its sentences. The options hear of any that do not fit."""
        corrections = [each for each in self.corrections if each.file == name]
        if not corrections:
            return sentences
        layered = lay_over(Anchors(sentences), corrections)
        if layered.set_aside and self.options:
            what = "corrections that no longer fit the file, left out"
            self.options.hear(Note(self.files[name], None, what, len(layered.set_aside)))
        return layered.sentences

    def test(self) -> list[Sentence]:
        if "test" not in self.files:
            raise InputError.at(self.path, None, "the experiments need a corpus with a test split")
        return self.split("test")

    @property
    def training_split(self) -> str:
        name = WHOLE if WHOLE in self.files else "train"
        if name not in self.files:
            raise InputError.at(self.path, None, 'no file here has "train" in its name')
        return name

    def train_and_dev(self) -> tuple[list[Sentence], list[Sentence]]:
        sentences = self.split(self.training_split)
        return hold_out(sentences) if self.holds_dev_out else (sentences, self.split("dev"))


def _split_files(folder: Path) -> dict[str, Path]:
    if any(folder.glob("[!.]*.ann")):
        return {WHOLE: folder}
    files: dict[str, Path] = {}
    for path in joined(sorted(folder.iterdir(), key=lambda path: path.name)):
        splits = [] if why_left_out(path.name) else splits_named_in(path.name)
        if not splits or not (path.is_file() or holds_brat(path) or shards_of(path)):
            continue
        if len(splits) > 1:
            raise InputError.at(path, None, f"the name says both {' and '.join(splits)}")
        split = splits[0]
        if split in files:
            cause = f"both {files[split].name} and {path.name} could be the {split} split"
            raise InputError.at(folder, None, cause)
        files[split] = path
    if files:
        return files
    if (folder / "data").is_dir():  # as in a Hugging Face dataset
        return _split_files(folder / "data")
    if holds_brat(folder) or shards_of(folder):
        return {WHOLE: folder}
    cause = 'no corpus file or brat folder here has "train", "dev" or "test" in its name'
    raise InputError.at(folder, None, cause)


def splits_named_in(file_name: str) -> list[str]:
    if "testa" in re.findall("[a-z]+", file_name.lower()):  # "testA" is not "test" and "A"
        return ["dev"]
    words = {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", file_name)}
    return [split for split, names in _SPLIT_NAMES.items() if words.intersection(names)]
