"""What Export promises, as a table and in words."""

from collections.abc import Mapping

import pandas as pd

from hpner.evaluation.measures.counts import percent
from hpner.figures.tables import TYPE, frame
from hpner.models.point import Point
from hpner.system.errors import in_words

_AT_FACE_VALUE = "best F1 that reaches it, with no promise"


def thresholds(point: Point) -> pd.DataFrame:
    rows = []
    for type_, promise in sorted(point.promises.items(), key=lambda pair: not pair[1].promised):
        fate = "promised, and exported" if promise.promised else "no promise, so left out"
        for rule, choice in ((fate, promise.promised), (_AT_FACE_VALUE, promise.face_value)):
            figures: list[object] = ["not reached", None, None]
            if choice:
                figures = [choice.threshold, percent(choice.precision), percent(choice.recall)]
            rows.append([type_, percent(promise.wanted), rule, *figures])
    return frame(rows, [TYPE, "Wanted", "Rule", "Threshold", "Precision here", "Recall here"])


def about_lowering(lowered: Mapping[str, float], default: float) -> str:
    """Say that some types' precisions are not the default, and why."""
    types = in_words(list(lowered))
    taken = f"{min(lowered.values()):.0%}, the highest" if len(lowered) == 1 else "the highest"
    return (
        f"The default of {default:.0%} cannot be promised for {types} here. Until you choose a "
        f"precision, this page takes {taken} that is safe to offer."
    )
