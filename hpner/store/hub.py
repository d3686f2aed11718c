"""A Hugging Face model in the workspace: `hub.json` says where it is, and what its types become."""

from dataclasses import asdict, dataclass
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
    with versioned.loaded(folder / HUB_CARD_NAME, FORMAT_VERSION, advice) as stored:
        renames = tuple((str(old), str(new)) for old, new in stored["renames"])
        stored.update(labels=tuple(map(str, stored["labels"])), renames=renames)
        if not stored["revision"]:  # an export has the model's folder inside its own
            stored["source"] = str(folder.absolute() / stored["source"])
        card = HubCard(**stored)
        hash((card, Path(card.source)))  # cards key caches, so an odd value must fail here
        return card
