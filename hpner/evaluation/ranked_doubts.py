"""A split's doubtful labels in order, with the models that doubt them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hpner.evaluation.measures.calibration import Calibration
from hpner.evaluation.measures.doubtful_gold import (
    Doubt,
    about_type,
    believed,
    doubts,
    held_out_doubts,
)
from hpner.evaluation.outcome import Outcome
from hpner.evaluation.splits import Split
from hpner.text.mention_table import MentionTable

HELD_OUT = "cross-validation"


@dataclass(frozen=True, eq=False)
class RankedDoubts:
    """The doubts about a split's gold, the strongest first. A doubt's `models` index `names`.

    `held_out` has the mentions of cross-validation, if it is what doubts them.
    """

    split: Split
    doubts: list[Doubt]
    names: list[str]
    held_out: MentionTable | None = None

    @classmethod
    def of_models(
        cls, outcomes: Sequence[Outcome], calibrations: Mapping[str, Calibration]
    ) -> "RankedDoubts":
        calibrated = []
        for outcome in outcomes:
            findings = outcome.decoded.findings
            fit = calibrations.get(outcome.name)
            calibrated.append(replace(findings, score=fit(findings.score)) if fit else findings)
        return cls(outcomes[0].split, doubts(calibrated), [outcome.name for outcome in outcomes])

    @classmethod
    def of_cross_validation(cls, split: Split, held_out: MentionTable) -> "RankedDoubts":
        ranked = held_out_doubts(split.gold, held_out)
        return cls(split, ranked, [HELD_OUT], believed(split.gold, held_out))

    def about(self, type_: str | None) -> "RankedDoubts":
        return replace(self, doubts=about_type(self.doubts, type_))

    def by_sentence(self) -> dict[int, list[Doubt]]:
        """Group the doubts by sentence, in the order of each one's strongest."""
        grouped: dict[int, list[Doubt]] = {}
        for doubt in self.doubts:
            grouped.setdefault(doubt.sentence, []).append(doubt)
        return grouped
