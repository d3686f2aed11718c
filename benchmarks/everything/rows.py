"""The features, and how each interface is asked for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.everything import calls, pages
from benchmarks.everything.calls import Call
from benchmarks.everything.inputs import Inputs
from benchmarks.everything.tab import Query, Tab

Arguments = Sequence[str | Path]
_BACKBONE = "sentence-transformers/all-MiniLM-L6-v2"
_ON_PAGES = 5_000  # the rows of this size share a corpus, which the models read once


@dataclass(frozen=True)
class Row:
    """A feature, its small size, and each interface that has it."""

    feature: str
    size: int
    command: Callable[[Inputs], Arguments] | None = None
    python: Callable[[Inputs], Call] | None = None
    app: Callable[[Tab, Inputs], None] | None = None
    package: Callable[[Inputs], Call] | None = None


def _call(function: str, *arguments: Any, **options: Any) -> Call:
    return partial(calls.function, function, *arguments, **options)


def _tagging(feature: str, size: int, model: str) -> Row:
    def in_package(given: Inputs) -> Call:
        return partial(calls.on_package, given.models.package(model), "tag", given.texts)

    return Row(
        feature,
        size,
        lambda given: ["tag", given.models.named(model), given.records],
        lambda given: partial(calls.on_model, given.models.named(model), "tag", given.texts),
        partial(pages.tag_upload, model),
        None if model == "pipeline" else in_package,
    )


def _training(feature: str, size: int, **options: Any) -> Row:
    """Make a row from the options of `hpner.train`, whose flags and fields are named alike."""
    flags = [f"--{name}={value}" for name, value in options.items()]
    choices: Query = {f"train_{name}": str(value) for name, value in options.items()}
    return Row(
        feature,
        size,
        lambda given: ["train", given.training_corpus, *flags, "--out", given.new_path()],
        lambda given: _call("train", given.training_corpus, out=given.new_path(), **options),
        partial(pages.train, choices),
    )


def _saving(line: str, *paths: Callable[[Inputs], Path]) -> Callable[[Inputs], Arguments]:
    """Make a command of some words, then some inputs, and then a new folder as its `--out`."""
    return lambda given: [
        *line.split(),
        *(path(given) for path in paths),
        "--out",
        given.new_path(),
    ]


def _corpus(given: Inputs) -> Path:
    return given.training_corpus


ROWS = [
    Row(
        "Read and convert",
        40_000,
        lambda given: ["convert", given.gold, "--to", "jsonl"],
        lambda given: _call("read", given.gold),
        pages.add_corpus,
    ),
    Row(
        "Score predictions",
        20_000,
        lambda given: ["score", given.gold, given.predictions],
        lambda given: _call("score", given.gold, given.predictions),
        pages.add_predictions,
    ),
    Row("Open Trade-off", _ON_PAGES, app=pages.open_trade_off),
    Row("Move a cost", _ON_PAGES, app=pages.move_slider),
    Row(
        "Compare two models",
        _ON_PAGES,
        lambda given: ["compare", given.gold, "crf", "ssvm", "--type", "ORG"],
        app=pages.compare,
    ),
    Row("Save a report", _ON_PAGES, app=pages.save_report),
    Row("Search sentences", _ON_PAGES, app=pages.search),
    Row("Rank doubts", _ON_PAGES, app=pages.rank_doubts),
    Row("Correct a label", _ON_PAGES, app=pages.correct),
    Row(
        "Tune",
        15_000,
        _saving("tune crf --precision LOC=0.5", lambda given: given.gold),
        lambda given: _call("tune", "crf", given.gold, {"LOC": 0.5}, out=given.new_path()),
        pages.tune,
    ),
    Row(
        "Verify",
        15_000,
        _saving(f"verify crf --precision ORG=0.8 --marks {pages.MARKS}", lambda g: g.records),
        lambda given: _call(
            "verify",
            "crf",
            given.texts,
            {"ORG": 0.8},
            calls.approve,
            pages.MARKS,
            out=given.new_path(),
        ),
        pages.review,
    ),
    Row(
        "Package",
        15_000,
        _saving("package crf --name timed --check", lambda given: given.gold),
        app=pages.package,
    ),
    _tagging("Tag: `crf`", 15_000, "crf"),
    Row(
        "The same, to a table",
        15_000,
        lambda given: ["tag", "crf", given.records, "--out", given.new_path("mentions.csv")],
        lambda given: partial(calls.on_model, "crf", "mentions", given.texts),
        pages.download_mentions,
        lambda given: partial(
            calls.on_package, given.models.package("crf"), "mentions", given.texts
        ),
    ),
    Row(
        "The same, inside spaCy",
        15_000,
        package=lambda given: partial(calls.in_spacy, given.models.package("crf"), given.texts),
    ),
    _tagging("Tag: `distilled`", 2_000, "distilled"),
    _tagging("Tag: features", 15_000, "features"),
    _tagging("Tag: dictionary", 15_000, "dictionary"),
    _tagging("Tag: spaCy", 2_000, "pipeline"),
    _tagging("Tag: DistilBERT", 400, "hugging_face"),
    _tagging("Tag: ensemble", 5_000, "ensemble"),
    _training("Train: features", 10_000, model="feature-crf", epochs=3),
    _training("Train: neural", 2_000, model="semi-crf", epochs=1),
    _training("Train: best", 400, model="best", epochs=1, backbone=_BACKBONE),
    Row("Sweep two seeds", 2_000, _saving("sweep --model crf --epochs 1 --seeds 2", _corpus)),
    Row("Distill", 400, _saving("distill crf --epochs 1", _corpus)),
    Row(
        "Make an ensemble",
        _ON_PAGES,
        _saving("ensemble crf ssvm --corpus", lambda given: given.judging_corpus),
        app=pages.make_vote,
    ),
    Row(
        "Make a dictionary",
        20_000,
        _saving("dictionary", lambda given: given.names),
        app=pages.add_dictionary,
    ),
    Row(
        "Reproduce a paper",
        400,
        _saving("reproduce --paper structure-regularization --seeds 3 --epochs 10", _corpus),
        app=pages.run_experiments,
    ),
]
