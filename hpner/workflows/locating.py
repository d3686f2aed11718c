"""From what a user calls a `MODEL` to where it is and what it takes, without loading it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hpner.analysis.seen import Seen
from hpner.errors import InputError
from hpner.models.costs import Costs
from hpner.models.settings import Abilities, Settings, settings_for
from hpner.store import catalog
from hpner.store.card import CARD_NAME, read_card
from hpner.store.hub import HubCard
from hpner.store.points import Point, read_point
from hpner.workflows import hub


@dataclass(frozen=True)
class Located:
    """`source` is a checkpoint's folder or a Hugging Face model. An exported one has a `point`."""

    source: Path | HubCard
    point: Point | None = None

    @property
    def abilities(self) -> Abilities:
        if isinstance(self.source, HubCard):
            return hub.abilities_of(self.source)
        return Abilities.of(read_card(self.source).network)

    @property
    def seen(self) -> Seen | None:
        from hpner.store import checkpoints  # it loads torch

        return None if isinstance(self.source, HubCard) else checkpoints.read_seen(self.source)


def locate(model: str | Path, renames: Mapping[str, str | None] | None = None) -> Located:
    card = hub.find(model)
    folder = catalog.hub_folder(model) if card else catalog.locate(model)
    point = read_point(folder) if folder else None
    if folder and point and card is None and not (folder / CARD_NAME).exists():
        raise InputError.at(
            folder, None, "it holds thresholds for a system's predictions, and no model"
        )
    if renames and (card is None or point):
        raise InputError("only a Hugging Face model's types can be mapped, before it is exported")
    return Located(hub.renamed(card, renames or {}) if card else catalog.locate(model), point)


def settings_with(
    model: Abilities,
    point: Point | None,
    threshold: float | Mapping[str, float] | None,
    costs: Costs | None,
    o_bias: float,
) -> Settings:
    """An exported tagger keeps its own settings, and a threshold can only make it stricter."""
    asked = settings_for(model, threshold, costs, o_bias)
    if point is None:
        return asked
    own = point.settings
    if (costs and not costs.are_neutral and costs != own.costs) or o_bias not in (0, own.o_bias):
        raise InputError("an exported tagger's promise holds only at its own costs and O bias")
    return own.tightened(asked.thresholds)
