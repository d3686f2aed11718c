"""Colours that colour-blind readers can tell apart, on a light or a dark page.

Types take Okabe and Ito's colours and then Paul Tol's. Models take others, and a marker too.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle

GREY = "#8A8F98"
_USUAL_TYPES = {"ORG": "#E69F00", "PER": "#56B4E9", "LOC": "#009E73", "MISC": "#CC79A7"}
_OTHER_TYPES = (
    "#D55E00", "#0072B2", "#D9CB2A", "#AA4499", "#77B7A8", "#9C7A4B", "#EE8866", "#6F6FC4",
)  # fmt: skip
_MODELS = (
    "#785EF0", "#DC267F", "#B5A023", "#3AA6B9", "#8C6D5A", "#F08CA8", "#4D7F2F", "#9DB4FF",
    "#A0A0A0", "#C03A2B", "#7FC97F", "#FE6100",
)  # fmt: skip
_MARKERS = ("circle", "square", "diamond", "triangle-up", "cross", "hexagon", "triangle-down")


@dataclass(frozen=True)
class Palette:
    """The colours of a page. `places` index the models' colours and markers, from either end."""

    types: dict[str, str]
    places: dict[str, int]

    @classmethod
    def of(cls, types: Iterable[str], names: Sequence[str]) -> "Palette":
        others = sorted(set(types) - set(_USUAL_TYPES))
        colours = _USUAL_TYPES | dict(zip(others, cycle(_OTHER_TYPES)))
        return cls(colours, {name: place for place, name in enumerate(names)})

    def of_type(self, type_: str) -> str:
        return self.types.get(type_, GREY)

    def of_model(self, name: str) -> str:
        return _MODELS[self.places[name] % len(_MODELS)]

    def marker(self, name: str) -> str:
        return _MARKERS[self.places[name] % len(_MARKERS)]
