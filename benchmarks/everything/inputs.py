"""The inputs of the rows. Each is made off the clock, when it is first needed.

The labelled text is GermEval 2014, with its four main types, and the raw text is Reuters-21578.
"""

import csv
import json
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.util import find_spec
from itertools import accumulate, pairwise, takewhile
from pathlib import Path

import hpner
from benchmarks.common import corpus_path, measured
from hpner.corpus.writers import as_columns
from hpner.text.sentences import Sentence

HUGGING_FACE_MODEL, PIPELINE = "dslim/distilbert-NER", "en_core_web_sm"
_TYPES = {"PER": "PER", "LOC": "LOC", "ORG": "ORG", "OTH": "MISC"}
_SENTENCES_A_DOCUMENT = 5  # it marks no documents, and a promise needs ten
_HELD_OUT_SHARE = 0.2  # of the training split, for dev and again for test


@cache
def _labelled_sentences() -> list[Sentence]:
    """Give each distinct sentence, with the types as the shipped models name them."""
    distinct: dict[tuple[str, ...], Sentence] = {}
    for split in ("train", "dev", "test"):
        for sentence in hpner.read(
            corpus_path("germeval2014") / f"germ.{split}.iob2", tag_column=2
        ):
            mentions = [
                replace(m, type=_TYPES[m.type]) for m in sentence.mentions if m.type in _TYPES
            ]
            document = len(distinct) // _SENTENCES_A_DOCUMENT
            distinct.setdefault(sentence.tokens, Sentence(sentence.tokens, (*mentions,), document))
    return list(distinct.values())


@cache
def _stories() -> list[str]:
    path = corpus_path("germeval2014").parents[1] / "text/reuters-1987.jsonl"
    if not path.is_file():
        sys.exit(f"This needs {path}, with a story as the `text` of each line.")
    lines = path.read_text("utf-8").splitlines()
    return list(dict.fromkeys(json.loads(line)["text"] for line in lines))


def _count_within(sizes: Iterable[int], most: float) -> int:
    """Count the first items whose sizes add up to `most` or less, but at least one."""
    return max(1, len(list(takewhile(lambda total: total <= most, accumulate(sizes)))))


def _write_names(path: Path, names: Iterable[tuple[str, str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "type"), *names])
    return path


class Models:
    """A model of each kind, and their packages, which all sizes share."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.site = folder / "site"  # where the packages are unpacked

    def named(self, name: str) -> str:
        """Give what a command takes as MODEL."""
        if name in ("crf", "distilled"):
            return name
        if name == "hugging_face":
            return HUGGING_FACE_MODEL
        if name == "pipeline":
            return f"spacy:{self._pipeline_folder()}"
        out = self._folder / name
        if not out.exists():
            measured("-m", "hpner", *self._command_that_makes(name), "--out", out)
        return str(out)

    def package(self, name: str) -> str:
        """Give the name by which a model's package is imported from `site`."""
        package = f"packaged_{name}"
        if not (self.site / package).exists():
            check = self._folder / "check.txt"
            check.write_text(_stories()[-1], "utf-8")
            options = "--name", package, "--check", str(check), "--out", str(self._folder)
            measured("-m", "hpner", "package", self.named(name), *options)
            with zipfile.ZipFile(next(self._folder.glob(f"{package}-*.whl"))) as wheel:
                wheel.extractall(self.site)
        return package

    def _command_that_makes(self, name: str) -> list[str | Path]:
        corpus = corpus_path("conll2003")
        if name == "features":
            small = corpus / "eng.testa"
            return ["train", small, "--model", "feature-crf", "--epochs", "3"]
        if name == "dictionary":
            sentences = hpner.read(corpus / "eng.train")
            types = {" ".join(s.name_of(m)): m.type for s in sentences for m in s.mentions}
            return ["dictionary", _write_names(self._folder / "names.csv", types.items())]
        assert name == "ensemble"
        return ["ensemble", "crf", "ssvm", "semi-ssvm"]

    def _pipeline_folder(self) -> Path:
        spec = find_spec(PIPELINE)
        if not (spec and spec.origin):
            sys.exit(f"Install {PIPELINE}, or put the folder that holds it on PYTHONPATH.")
        return next(Path(spec.origin).parent.glob(f"{PIPELINE}-*"))


@dataclass(frozen=True)
class Inputs:
    """Inputs of one `size`, in tokens, words or names. No text repeats within any of them."""

    size: int
    models: Models
    top: Path

    @cached_property
    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.top))

    def new_path(self, name: str = "out") -> Path:
        """Give a path at which nothing is yet."""
        return Path(tempfile.mkdtemp(dir=self.top)) / name

    @cached_property
    def texts(self) -> list[str]:
        stories = _stories()
        count = _count_within((len(story.split()) for story in stories), self.size)
        return stories[:count]

    @cached_property
    def records(self) -> Path:
        """The texts as JSON Lines."""
        path = self._folder / "stories.jsonl"
        lines = (json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(self.texts))
        path.write_text("".join(lines), "utf-8")
        return path

    @cached_property
    def plain_text(self) -> Path:
        """The texts as one document."""
        path = self._folder / "stories.txt"
        path.write_text("\n\n".join(self.texts), "utf-8")
        return path

    @cached_property
    def gold(self) -> Path:
        """A file of labelled columns, alone in its folder."""
        return self._corpus("gold", {"test": 1}) / "test.conll"

    @cached_property
    def predictions(self) -> Path:
        """A feature model's scored mentions for `gold`."""
        path = self._folder / "predicted.jsonl"
        records = hpner.load(self.models.named("features")).tag(hpner.read(self.gold))
        path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
        return path

    @cached_property
    def training_corpus(self) -> Path:
        shares = {"train": 1, "dev": _HELD_OUT_SHARE, "test": _HELD_OUT_SHARE}
        return self._corpus("training", shares)

    @cached_property
    def judging_corpus(self) -> Path:
        return self._corpus("judging", {"dev": 1, "test": 1})

    @cached_property
    def names(self) -> Path:
        """A dictionary's file, whose names are distinct pairs of words from the labelled text."""
        pairs = (" ".join(pair) for each in _labelled_sentences() for pair in pairwise(each.tokens))
        names = list(dict.fromkeys(pairs))[: self.size]
        assert len(names) == self.size
        types = [*_TYPES.values()]
        typed = ((name, types[number % len(types)]) for number, name in enumerate(names))
        return _write_names(self._folder / "names.csv", typed)

    def _corpus(self, name: str, shares: dict[str, float]) -> Path:
        """Write splits with these shares of the size, each from sentences of its own."""
        folder = self._folder / f"{name}-{self.size}"
        folder.mkdir()
        left: Sequence[Sentence] = _labelled_sentences()
        for split, share in shares.items():
            count = _count_within((len(each.tokens) for each in left), share * self.size)
            assert count < len(left), "the corpus is too small for this size"
            path = folder / f"{split}.conll"
            path.write_text(as_columns(path, left[:count]), "utf-8")
            left = left[count:]
        return folder
