"""The best recipe and `distilled` beside others: python -m benchmarks.best [CORPUS ...]

Models and their readings stay in `HPNER_HOME`, so nothing is trained or read twice.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace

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
from hpner.training import ensembles

PEER = "dslim/bert-base-NER"
PRECISIONS = {"ORG": 0.945, "PER": 0.979, "LOC": 0.955}
# F1 and, on CoNLL-2003, the recall at each of PRECISIONS.
TARGETS: dict[str, dict[str, Sequence[float]]] = {
    "conll2003": {"best": (93.0, 88, 96.5, 93.5), "distilled": (90.5, 82, 92.5, 90.5)},
    "ncbi-disease": {"best": (85,)},
    "wnut17": {"best": (50,)},
}


def contenders(name: str) -> dict[str, Tagger]:
    path, home, found = corpus_path(name), locations.home() / "models", {}
    for kind in ("best", "feature-crf"):
        if f"{name}-{kind}" not in catalog.at_hand().taggers:
            hpner.train(path, kind, out=home / f"{name}-{kind}")
        found[kind] = catalog.at_hand().taggers[f"{name}-{kind}"]
    found["its first member"] = Tagger("member", found["best"].model.members[0])
    if name != "conll2003":
        return found
    catalog.locate(PEER).save(home / "peer", overwrite=True)
    members = [found["best"].model, catalog.locate(PEER).model]
    ensembles.combine(members, home / "with-peer", Corpus.open(path), overwrite=True)
    models = catalog.at_hand().taggers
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
