"""Checking a package against its model, in a process that can import neither hpner nor torch."""

import json
import math
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hpner.models.packages.check_text import CheckText
from hpner.models.tagger import Tagger
from hpner.system.errors import InputError, counted, shorten

# The limits leave room for a backbone that hpner runs in 16 bits, whose rounding breaks near ties.
SCORE_TOLERANCE = 0.05
MOST_DIFFERING = 0.02  # as a share of all mentions, and of each promised type's
MOST_ADDED = 0.01  # to a promised type, as these lower its precision most
_ABSENT = ("hpner", "torch", "numba", "transformers", "onnx", "scipy", "pyarrow", "spacy")
_SCRIPT = """
import importlib, json, sys
folder, name, *absent = sys.argv[1:]
sys.modules.update(dict.fromkeys(absent))  # a module that is None cannot be imported
sys.path.insert(0, folder)
tagger = importlib.import_module(name).load()
records = tagger.tag(json.load(sys.stdin))
print(json.dumps([record["spans"] for record in records]))
"""

Spans = Sequence[Mapping[str, Any]]  # of one document, as `tag` gives them


class Place(NamedTuple):
    document: int
    start: int
    end: int
    type: str


class Agreement(NamedTuple):
    """How many mentions either side found on a text, and how many both did."""

    text: str
    documents: int
    mentions: int
    same: int

    def __str__(self) -> str:
        texts = counted(self.documents, "text")
        checked = f"Checked against its model on {texts} from {self.text}"
        if not self.mentions:
            return f"{checked}, in which neither found a mention."
        return f"{checked}: {self.same:,} of {counted(self.mentions, 'mention')} were the same."


def check(package: Path, tagger: Tagger, text: CheckText) -> Agreement:
    """Tag a text with a package's folder and with its loaded tagger, and refuse a difference."""
    documents = text.texts
    expected = _scores(record["spans"] for record in tagger.tag(documents))
    found = _scores(_tagged_by(package, documents))
    places = expected.keys() | found.keys()
    cutoffs = tagger.settings.cutoffs
    differing = {
        place
        for place in places
        if _differ(expected.get(place), found.get(place), cutoffs.get(place.type))
    }
    _refuse_over(MOST_DIFFERING, differing, places, f"mentions in {text.name}")
    for type_ in tagger.point.promised_types if tagger.point else ():
        of_type = {place for place in places if place.type == type_}
        what = f"mentions of {type_} in {text.name}"
        _refuse_over(MOST_DIFFERING, differing & of_type, of_type, what)
        _refuse_over(MOST_ADDED, (differing & of_type) - expected.keys(), of_type, what)
    return Agreement(text.name, len(documents), len(places), len(expected.keys() & found.keys()))


def _differ(expected: float | None, found: float | None, threshold: float | None) -> bool:
    """Say whether a mention's two scores differ by more than rounding. None is no mention."""
    if expected is None:
        expected = threshold  # rounding may have put it just under
    elif found is None:
        found = threshold
    return expected is None or found is None or not abs(expected - found) <= SCORE_TOLERANCE


def _refuse_over(share: float, differing: set[Place], places: set[Place], what: str) -> None:
    """Refuse if more than a share of some mentions differ. It is rounded up, but never to all."""
    if len(differing) > math.ceil(share * len(places)) or len(differing) == len(places) > 0:
        count = f"{len(differing):,} of {len(places):,}"
        cause = f"the package differs from its model on {count} {what}"
        raise InputError(f"{cause}; what was measured would not hold for it, so nothing is written")


def _scores(documents: Iterable[Spans]) -> dict[Place, float]:
    return {
        Place(number, span["start"], span["end"], span["label"]): span.get("score", 1.0)
        for number, spans in enumerate(documents)
        for span in spans
    }


def _tagged_by(package: Path, documents: list[str]) -> list[Spans]:
    # With -B and -P, it writes nothing into the package and imports nothing from this folder.
    command = [sys.executable, "-B", "-P", "-c", _SCRIPT, str(package.parent), package.name]
    given = json.dumps(documents).encode()
    done = subprocess.run([*command, *_ABSENT], input=given, capture_output=True, check=False)
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        cause = shorten(lines[-1], 300) if lines else "it was killed, and may be short of memory"
        raise InputError(f"the package failed when it was tried ({cause}), so nothing is written")
    spans: list[Spans] = json.loads(done.stdout.splitlines()[-1])
    return spans
