"""Stores a tiny workspace with every format in it: python -m tests.store.make_examples FOLDER

Run it when a format gets a new version, into a new folder under `examples`. Never into an old one.
"""

import json
import os
import shutil
import sys
import tempfile
from contextlib import chdir, suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import torch

import hpner
from hpner.corpus.reading.options import ReadOptions
from hpner.networks.config import PRESETS
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Invented
from hpner.training.options import Options, Scale
from hpner.training.runs import Run
from hpner.workspace import adding, job_process, jobs, reviews
from hpner.workspace.job_folder import JobFolder
from tests.classifiers import save_classifier
from tests.cli.runner import run
from tests.evaluating import splits
from tests.pipelines import save_ruler

SENTENCES = (
    "Zorblat B-FIRM\nWorks I-FIRM\nhired O\nZoë B-PER\n. O\n\n",
    "Zoë B-PER\nleft O\nQuenby B-FIRM\n. O\n\n",
)
TEXT = [["Quenby", "hired", "Zoë", "."], ["Zoë", "left", "Zorblat", "Works"]]
SIZES = {"character_size": 1, "character_filters": 4, "hidden_size": 4, "projection": 8}
CORPUS, MODELS = Path("corpora/tiny"), Path("models")


def in_32_bits():
    """So that a backbone's scores are the same on any processor."""
    return patch("hpner.networks.neural.backbone.fast_dtype", lambda _: torch.float32)


def narrow_encoders():
    configure = Run._config

    def narrow(run, encoder):
        sizes = {name: size for name, size in SIZES.items() if hasattr(encoder, name)}
        return configure(run, replace(encoder, **sizes))

    return patch.object(Run, "_config", narrow)


def command(*words):
    result = run(*words)
    assert result.status == 0, result.err


def add_corpus(scratch):
    files = {}
    for split, size in {"train": 60, "dev": 10, "test": 12}.items():
        documents = (
            "-DOCSTART- O\n\n" + "".join(SENTENCES).replace(". O", f"{split}{n} O")
            for n in range(size)
        )
        files[split] = scratch / split
        files[split].write_text("".join(documents), "latin-1")
    adding.add_corpus("tiny", files, ReadOptions("latin-1"))


def add_models(scratch, vectors):
    for kind, preset in PRESETS.items():
        options = {"vectors": vectors, "epochs": 15}
        if preset.encoder == "features":
            templates = scratch / "templates"
            templates.write_text("suffix2[0]\nshape[-1]\n")
            options = {"templates": templates, "rich_edges": kind == "feature-crf", "epochs": 3}
        hpner.train(CORPUS, kind, out=MODELS / f"my-{kind}", **options)
    tuned = {"cost": {"FIRM": 3}, "other_cost": 0.1, "epochs": 1}
    hpner.train(CORPUS, "ssvm", init="my-ssvm", out=MODELS / "fixed-costs", **tuned)
    backbone = save_classifier(scratch / "tiny-bert", kind="BertForMaskedLM")
    hpner.train(CORPUS, backbone=backbone, epochs=15, out=MODELS / "on-a-backbone")
    hpner.train(CORPUS, backbone=backbone, fine_tune=True, epochs=15, out=MODELS / "fine-tuned")
    student = ["--backbone", backbone, "--epochs", 15, "--out", MODELS / "student"]
    command("distill", "my-crf", CORPUS, *student)
    votes = ["--model", "feature-crf", "--templates", templates, "--members", 2, "--workers", 1]
    command("sweep", CORPUS, *votes, "--out", MODELS / "votes")
    shutil.rmtree(MODELS / "votes" / ".members")
    members = ["my-perceptron", save_classifier(scratch / "classifier")]
    command("ensemble", *members, "--corpus", CORPUS, "--out", MODELS / "pool")
    tuning = {"type": "FIRM", "cost": {"FIRM": 2}, "o_bias": 0.1, "out": MODELS / "exported"}
    hpner.tune("my-ssvm", CORPUS / "test.txt", 0.6, **tuning)


def add_other_systems(scratch):
    (scratch / "names.csv").write_text("name,type\nZorblat Works,FIRM\n")
    command("dictionary", scratch / "names.csv", "--out", MODELS / "names")
    rules = f"spacy:{save_ruler(scratch / 'rules', {'Quenby': 'ORG'})}"
    hpner.load(rules, types={"ORG": "FIRM"}).save(MODELS / "pipeline")
    hpner.load("my-crf", types={"FIRM": "ORG"}).save(MODELS / "renamed")
    command("ensemble", "names", "my-perceptron", "--vote", "--out", MODELS / "vote")


def add_nested_mentions(scratch):
    record = {"w": ["Oslo", "Bank"], "ner": [[0, 0, "LOC"], [0, 1, "FIRM"]]}
    (scratch / "nested.json").write_text(json.dumps([record]))
    options = ReadOptions(format="gliner", keys="tokens=w", overlaps="keep")
    adding.add_corpus("nested", {"test": scratch / "nested.json"}, options)
    test = splits(Path("corpora/nested"))["test"]
    answers = [replace(test.sentences[0], invented=(Invented("Bergen", "LOC"),))]
    adding.add_predictions("answers", "nested", test, MentionTable.of(answers))


def add_predictions():
    test = splits(CORPUS)["test"]
    scored = [
        replace(s, mentions=tuple(replace(m, score=0.75) for m in s.mentions[:1]))
        for s in test.sentences
    ]
    adding.add_predictions("theirs", "tiny", test, MentionTable.of(scored))


def add_reviews():
    """One per name that is finished and exported, and one per mention that has a single mark."""
    notes = {
        f"note {n}": f"Zoë left Zorblat Works on day {n}. Quenby hired Zoë." for n in range(30)
    }
    given = {"model": "my-perceptron", "texts": notes, "precision": {"FIRM": 0.7}, "marks": 12}
    hpner.verify(**given, judge=bool, per="name", review="finished", out=MODELS / "verified")
    answers = iter([False])
    with suppress(InputError):
        hpner.verify(**given, judge=lambda _: next(answers, None), review="begun")
    assert reviews.read("begun").marked == 1


def add_an_interrupted_job(vectors):
    request = jobs.Request(
        "model", str(CORPUS), "tiny", Options("ssvm", 3, vectors=vectors), Scale()
    )
    with patch.object(jobs, "_spawn", lambda _: None):
        jobs.start("unfinished", request)
    folder = JobFolder(Path("jobs/unfinished").absolute())
    stop = patch.object(job_process._Reporter, "finished_epoch", side_effect=KeyboardInterrupt)
    with stop, suppress(KeyboardInterrupt):
        job_process.main(folder.path)
    (folder.path / "lock").unlink(missing_ok=True)


def add_results(vectors):
    small = ["--epochs", 2, "--workers", 1]
    first = ["--vectors", vectors, "--seeds", 1, "--members", 2, "--tuning-epochs", 1]
    command("reproduce", CORPUS, *small, *first)
    for path in Path("papers/tiny").iterdir():
        if path.is_dir():
            shutil.rmtree(path)
    command("reproduce", CORPUS, *small, "--paper", "structure-regularization", "--seeds", 2)


def main(home):
    home.mkdir(parents=True)
    os.environ["HPNER_HOME"] = str(home)
    with tempfile.TemporaryDirectory() as scratch, chdir(home), narrow_encoders(), in_32_bits():
        vectors = "vectors.txt"
        Path(vectors).write_text("quenby 1 0\nzorblat 1 0\nworks 1 1\nzoë 0 1\n")
        add_corpus(Path(scratch))
        add_models(Path(scratch), vectors)
        add_other_systems(Path(scratch))
        add_nested_mentions(Path(scratch))
        expected = {
            path.name: [record["spans"] for record in hpner.load(path).tag(TEXT)]
            for path in sorted(MODELS.iterdir())
        }
        Path("expected.json").write_text(json.dumps(expected) + "\n")
        add_predictions()
        add_reviews()
        add_an_interrupted_job(vectors)
        add_results(vectors)
        shutil.rmtree("cache")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
