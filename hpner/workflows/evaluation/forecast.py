"""About how much recall a promise would keep, judged from dev so that test stays unseen."""

from functools import lru_cache

from hpner.analysis.clusters import FEWEST_DOCUMENTS
from hpner.analysis.counts import count
from hpner.analysis.promises import DEFAULT_CONFIDENCE, Promiser, kept_by
from hpner.corpus.table import token_counts
from hpner.workflows.evaluation.points import Decoded, Outcome
from hpner.workflows.evaluation.splits import Split


def promised_recall(on_dev: Outcome, test: Split, type_: str | None, wanted: float) -> float:
    """Apply the rule of `tune` to dev's figures, as if they came from as much text as test has.

    With no type, each of the model's is promised, and the recall is that of all together.
    """
    dev = on_dev.split
    shared = [each for each in on_dev.model.types if each in dev.types]
    types = (type_,) if type_ else tuple(shared)
    if test.sample.units < FEWEST_DOCUMENTS:
        return 0.0
    return _recall(on_dev.decoded, dev, _tokens(test) / _tokens(dev), type_, types, wanted)


@lru_cache(maxsize=64)  # a drag of a threshold changes none of these
def _recall(
    decoded: Decoded,
    dev: Split,
    times: float,
    in_view: str | None,
    types: tuple[str, ...],
    wanted: float,
) -> float:
    correct = 0
    for type_ in types:
        findings = dev.sample.counted(decoded.findings.of_type(type_))
        risk = (1 - DEFAULT_CONFIDENCE) / len(types)
        threshold = Promiser([findings], dev.sample, risk).threshold(wanted, times)
        if threshold is not None:
            correct += count(findings.where(kept_by(threshold, findings))).tp
    everything = count(dev.sample.counted(decoded.findings.of_type(in_view)))
    return correct / max(1, everything.tp + everything.fn)


@lru_cache(maxsize=16)
def _tokens(split: Split) -> int:
    return int(token_counts(split.sentences)[split.sample.counts].sum())
