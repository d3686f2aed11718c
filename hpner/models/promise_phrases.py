"""The phrases that a tuned promise and a verified one have in common."""

from hpner.models.point import AnyPoint


def percent(fraction: float) -> str:
    return f"{100 * fraction:.4g}%"


def confidence(point: AnyPoint) -> str:
    together = " for all the types together" if len(point.promises) > 1 else ""
    return f"{percent(point.confidence)} confidence{together}"


def outcome(point: AnyPoint, type_: str, measured_on: str) -> str:
    """Say whether a type's precision is promised. `measured_on` is empty for plain mentions."""
    aim = f"{percent(point.promises[type_].wanted)} precision {measured_on}".rstrip()
    if type_ not in point.promised_types:
        effect = f", so the tagger leaves {type_} out" if point.promised_types else ""
        return f"{type_}: {aim} cannot be promised{effect}."
    threshold = point.settings.thresholds[type_]
    where = f"at the threshold {threshold:.12g}" if threshold else "with no threshold"
    return f"{type_}: at least {aim}, {where}."
