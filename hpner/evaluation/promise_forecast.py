"""About how much recall a promise would keep, judged from dev so that test stays unseen."""

from hpner.evaluation.measures.counts import count
from hpner.evaluation.outcome import Judged
from hpner.evaluation.promises.thresholds import DEFAULT_CONFIDENCE, Promiser, kept_by
from hpner.evaluation.splits import Split
from hpner.models.point import FEWEST_DOCUMENTS


def promised_recall(
    on_dev: Judged,
    dev: Split,
    test: Split,
    known: tuple[str, ...],
    type_: str | None,
    wanted: float,
) -> float:
    """Apply the rule of `tune` to dev's figures, as if they came from as much text as test has.

    With no type, each that is `known` to the model is promised, and the recall is that of all.
    """
    if test.sample.units < FEWEST_DOCUMENTS:
        return 0.0
    promised = [type_] if type_ else [each for each in known if each in dev.types]
    times = test.sample_tokens / dev.sample_tokens
    correct = 0
    for each in promised:
        findings = dev.sample.counted(on_dev.findings.of_type(each))
        risk = (1 - DEFAULT_CONFIDENCE) / len(promised)
        threshold = Promiser([findings], dev.sample, risk).threshold(wanted, times)
        if threshold is not None:
            correct += count(findings.where(kept_by(threshold, findings))).tp
    everything = count(dev.sample.counted(on_dev.findings.of_type(type_)))
    return correct / max(1, everything.tp + everything.fn)
