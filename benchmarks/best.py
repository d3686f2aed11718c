"""The best recipe and `distilled` beside others: python -m benchmarks.best [CORPUS ...]

Models and their readings stay in `HPNER_HOME`, so nothing is trained or read twice.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace

import hpner
from benchmarks.common import conclude, corpus_path, machine
from hpner import locations
from hpner.analysis.counts import count
from hpner.analysis.intervals import Resampler, interval
from hpner.corpus.folders import Corpus
from hpner.models.settings import Settings
from hpner.store.hub import write_hub_card
from hpner.workflows.evaluation.points import Outcome, evaluate
from hpner.workflows.evaluation.splits import splits
from hpner.workflows.learning import ensembles
from hpner.workflows.models import hub, workspace
from hpner.workflows.models.sources import Model, Pooled

PEER = "dslim/bert-base-NER"
PRECISIONS = {"ORG": 0.945, "PER": 0.979, "LOC": 0.955}
# F1 and, on CoNLL-2003, the recall at each of PRECISIONS.
TARGETS: dict[str, dict[str, Sequence[float]]] = {
    "conll2003": {"best": (93.0, 88, 96.5, 93.5), "distilled": (90.5, 82, 92.5, 90.5)},
    "ncbi-disease": {"best": (85,)},
    "wnut17": {"best": (50,)},
}


def contenders(name: str) -> dict[str, Model]:
    path, home, found = corpus_path(name), locations.home() / "models", {}
    for kind in ("best", "feature-crf"):
        if f"{name}-{kind}" not in workspace.models()[0]:
            hpner.train(path, kind, out=home / f"{name}-{kind}")
        found[kind] = workspace.models()[0][f"{name}-{kind}"]
    assert isinstance(found["best"], Pooled)
    found["its first member"] = found["best"].members[0]
    if name != "conll2003":
        return found
    card, members = hub.find(PEER), [f"{name}-best", PEER]
    assert card
    write_hub_card(home / "peer", card)
    ensembles.combine(members, home / "with-peer", Corpus.open(path), overwrite=True)
    models = workspace.models()[0]
    shipped = {kind: models[kind] for kind in ("distilled", "crf")}
    return found | {f"best with {PEER}": models["with-peer"], PEER: models["peer"]} | shipped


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
        dev, test = map(splits(corpus_path(name)).__getitem__, ("dev", "test"))
        precisions = PRECISIONS if name == "conll2003" else {}
        for kind, model in contenders(name).items():
            outcome = evaluate(kind, model, dev, Settings())
            figures = report(outcome, outcome.on(test), precisions)
            wanted = zip(("F1", *precisions), figures, TARGETS[name].get(kind, ()), strict=False)
            targets |= {f"{name}, {kind}: {what} {least}": x >= least for what, x, least in wanted}
    conclude(targets)


if __name__ == "__main__":
    main(sys.argv[1:] or list(TARGETS))
