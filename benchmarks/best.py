"""The best recipe and `distilled` beside others: python -m benchmarks.best [CORPUS ...]

Models and their readings stay in `HPNER_HOME`, so nothing is trained or read twice.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import hpner
from benchmarks.common import conclude, corpus_path, machine
from hpner.corpus.splits import Corpus
from hpner.evaluation.evaluator import Evaluator
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.intervals import Resampler, interval
from hpner.evaluation.outcome import Outcome
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.training.options import BEST_MEMBERS

PEER = "dslim/bert-base-NER"
PRECISIONS = {"ORG": 0.945, "PER": 0.979, "LOC": 0.955}
# F1 and, on CoNLL-2003, the recall at each of PRECISIONS.
TARGETS: dict[str, dict[str, Sequence[float]]] = {
    "conll2003": {"fine-tuned": (93.8, 91.5, 98.2, 93.8), "distilled": (92.0, 85, 95, 92.3)},
    "crossner-ai": {"best": (64,)},
    "crossner-music": {"best": (78.5,)},
    "ncbi-disease": {"best": (87.54,)},
    "wnut17": {"best": (51.06,)},
}
TRAININGS: dict[str, dict[str, Any]] = {
    "best": {"model": "best"},
    "feature-crf": {"model": "feature-crf"},
    "fine-tuned": {"model": "best", "fine_tune": True},
}


def contenders(name: str) -> dict[str, Tagger]:
    path, home, found = corpus_path(name), locations.home() / "models", {}
    for kind in ("best", "feature-crf", "fine-tuned")[: 3 if name == "conll2003" else 2]:
        if f"{name}-{kind}" not in catalog.at_hand().taggers:
            hpner.train(path, out=home / f"{name}-{kind}", **TRAININGS[kind])
        found[kind] = catalog.at_hand().taggers[f"{name}-{kind}"]
    members = found.get("fine-tuned", found["best"]).model.members
    found["a frozen member"] = Tagger("member", members[0])
    if len(members) > BEST_MEMBERS:
        found["the fine-tuned member"] = Tagger("member", members[-1])
    if name != "conll2003":
        return found
    return found | {kind: catalog.locate(kind) for kind in (PEER, "distilled", "crf")}


def report(dev: Outcome, test: Outcome, precisions: dict[str, float]) -> list[float]:
    """Prints the figures, and returns those that may have a target."""
    found, resampler = count(test.findings), Resampler(test.split.sentences)
    figures = [100 * (found.f1 or 0)]
    print(f"{test.name}: dev F1 {count(dev.findings).f1:.2%}, test F1 {figures[0]:.2f}", flush=True)
    for type_, wanted in precisions.items():
        recall = interval(resampler.recall_at(test.findings.of_type(type_), wanted))
        assert recall
        figures.append(100 * recall.estimate)
        line = f"  {type_} at {wanted:.1%}: recall {recall.estimate:.1%}"
        line += f" ({recall.low:.1%} to {recall.high:.1%})"
        if chosen := dev.curve(type_).at_precision(wanted):
            kept = replace(test, thresholds={type_: chosen.threshold}).findings.of_type(type_)
            line += f"; at dev's threshold {count(kept).precision:.1%} / {count(kept).recall:.1%}"
        print(line)
    return figures


def main(names: Sequence[str]) -> None:
    print(machine())
    targets: dict[str, bool] = {}
    for name in names:
        print(name)
        evaluator = Evaluator()
        dev, test = evaluator.splits(Corpus.open(corpus_path(name)), ["dev", "test"]).values()
        precisions = PRECISIONS if name == "conll2003" else {}
        for kind, model in contenders(name).items():
            outcome = evaluator.evaluate(kind, model, dev, Settings())
            figures = report(outcome, evaluator.evaluate_on(test, outcome), precisions)
            wanted = zip(("F1", *precisions), figures, TARGETS[name].get(kind, ()), strict=False)
            targets |= {f"{name}, {kind}: {what} {least}": x >= least for what, x, least in wanted}
    conclude(targets)


if __name__ == "__main__":
    main(sys.argv[1:] or list(TARGETS))
