"""A record of each try at a promise by marks, since each is a chance to pass by luck.

It outlasts the review, and holds digests and no text. Each try is a file, so no lock is needed.
"""

from dataclasses import asdict, dataclass
from pathlib import Path

from hpner.evaluation.verifying.review import Plan
from hpner.system import locations, versioned
from hpner.system.files import json_digest, write_whole

FORMAT_VERSION = 1
_DIGITS = 16
_ADVICE = "restore it from a backup, or delete it"


@dataclass(frozen=True)
class _Try:
    types: tuple[str, ...]
    risk_of_a_type: float


def note(plan: Plan) -> None:
    """Record a try. The same sample for the same aim is the same try, however often it is drawn."""
    path = _path(plan)
    if not path.exists():
        tried = _Try(tuple(plan.aim.precisions), plan.aim.risk_of_a_type)
        write_whole(path, versioned.dumped(FORMAT_VERSION, asdict(tried)))


def other_risks(plan: Plan) -> list[float]:
    """Give the risk of each other try with this model, collection and unit, on these types."""
    own_path = _path(plan)
    risks = []
    for path in sorted(own_path.parent.glob("*.json")):
        other = versioned.read(path, FORMAT_VERSION, _Try, _ADVICE)
        shared_types = plan.aim.precisions.keys() & other.types
        if shared_types and path != own_path:
            risks.append(round(len(shared_types) * other.risk_of_a_type, 6))
    return risks


def _path(plan: Plan) -> Path:
    aim = plan.aim
    subject = json_digest([plan.identity, plan.collection.fingerprint, aim.per])
    wanted = [sorted(aim.precisions.items()), aim.marks, aim.confidence]
    settings = [plan.settings.tag_options, plan.settings.alone]
    name = json_digest([wanted, settings, plan.seed])
    return locations.home() / "tries" / subject[:_DIGITS] / f"{name[:_DIGITS]}.json"
