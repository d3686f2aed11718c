"""A Hugging Face model in the workspace: `hub.json` says where it is, and what its types become."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from hpner import versioned
from hpner.store.files import write_whole

FORMAT_VERSION = 1
HUB_CARD_NAME = "hub.json"


@dataclass(frozen=True)
class HubCard:
    """`source` is a folder, or a name on the hub with the commit that is its `revision`.

    `renames` pairs a type of the model's with what it becomes, which is "" to leave it out.
    `corpus` is the one for which it was added.
    """

    source: str
    revision: str | None
    labels: tuple[str, ...]
    renames: tuple[tuple[str, str], ...] = ()
    corpus: str | None = None


def write_hub_card(folder: Path, card: HubCard) -> None:
    write_whole(folder / HUB_CARD_NAME, versioned.dumped(FORMAT_VERSION, asdict(card), indent=1))


def read_hub_card(folder: Path) -> HubCard:
    advice = "delete its folder, and add the model again"
    card = versioned.read(folder / HUB_CARD_NAME, FORMAT_VERSION, HubCard, advice)
    if card.revision:
        return card
    return replace(card, source=str(folder.absolute() / card.source))  # an export holds its model
