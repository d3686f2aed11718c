"""From what a user calls a `MODEL` to where it is and what it takes, without loading it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hpner.analysis.seen import Seen
from hpner.errors import InputError
from hpner.models.costs import Costs
from hpner.models.settings import Abilities, Settings, settings_for
from hpner.store import catalog, checkpoints
from hpner.store.card import CARD_NAME, read_card
from hpner.store.ensembles import ENSEMBLE_NAME, Ensemble, read_ensemble
from hpner.store.hub import HUB_CARD_NAME, HubCard
from hpner.store.points import Point, read_point
from hpner.workflows import hub
from hpner.workflows.copying import Source


@dataclass(frozen=True)
class Located:
    """`source` is a checkpoint's folder, or another kind of model. An export has a `point`."""

    source: Source
    point: Point | None = None

    @property
    def abilities(self) -> Abilities:
        if isinstance(self.source, Ensemble):
            return Abilities.pooled([Located(member).abilities for member in self.source.members])
        if isinstance(self.source, HubCard):
            return hub.abilities_of(self.source)
        return Abilities.of(read_card(self.source).network)

    @property
    def content(self) -> object:
        """Equal for equal models, wherever they are, and fit for JSON."""
        source = self.source
        if isinstance(source, Ensemble):
            return [source.echo, *(Located(member).content for member in source.members)]
        if isinstance(source, HubCard):
            return [hub.content_digest(source), source.renames]
        card = read_card(source)
        return [card.weights, card.vectors, vars(card.scoring)]

    @property
    def seen(self) -> Seen | None:
        if isinstance(self.source, Ensemble):
            return Seen.pooled([Located(m).seen for m in self.source.members], self.source.dev)
        return None if isinstance(self.source, HubCard) else checkpoints.read_seen(self.source)


def locate(model: str | Path, renames: Mapping[str, str | None] | None = None) -> Located:
    source: Source
    if folder := catalog.folder_with(ENSEMBLE_NAME, model):
        source = read_ensemble(folder)
    elif card := hub.find(model):
        source, folder = card, catalog.folder_with(HUB_CARD_NAME, model)
    else:
        source = folder = catalog.locate(model)
    point = read_point(folder) if folder else None
    if point and isinstance(source, Path) and not (source / CARD_NAME).exists():
        cause = "it holds thresholds for a system's predictions, and no model"
        raise InputError.at(source, None, cause)
    if not renames:
        return Located(source, point)
    if point or not isinstance(source, HubCard):
        raise InputError("only a Hugging Face model's types can be mapped, before it is exported")
    return Located(hub.renamed(source, renames))


def locate_unexported(model: str | Path) -> Located:
    """For a use that keeps only the model itself."""
    located = locate(model)
    if located.point:
        cause = "an export's thresholds would be lost; give the model that it was made from"
        raise InputError.at(model, None, cause)
    return located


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
