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

SCORE_TOLERANCE = 0.05  # a backbone that runs in 16 bits rounds this much itself
MOST_DIFFERING = 0.005  # as a share of all mentions, and of each promised type's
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
    differing = [
        place
        for place in places
        if _differ(expected.get(place), found.get(place), cutoffs.get(place.type))
    ]
    _refuse_if_many(len(differing), len(places), "mentions", text)
    for type_ in tagger.point.promised_types if tagger.point else ():
        count = sum(place.type == type_ for place in differing)
        total = sum(place.type == type_ for place in places)
        _refuse_if_many(count, total, f"mentions of {type_}", text)
    return Agreement(text.name, len(documents), len(places), len(expected.keys() & found.keys()))


def _differ(expected: float | None, found: float | None, threshold: float | None) -> bool:
    """Say whether a mention's two scores differ by more than rounding. None is no mention."""
    if expected is None:
        expected = threshold  # rounding may have put it just under
    elif found is None:
        found = threshold
    return expected is None or found is None or not abs(expected - found) <= SCORE_TOLERANCE


def _refuse_if_many(differing: int, total: int, what: str, text: CheckText) -> None:
    if differing > math.ceil(MOST_DIFFERING * total) or differing == total > 0:
        cause = f"the package differs from its model on {differing:,} of {total:,} {what}"
        result = "what was measured would not hold for it, so nothing is written"
        raise InputError(f"{cause} in {text.name}; {result}")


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
