"""A Hugging Face model in the workspace: `hub.json` says where it is, and what its types become."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from hpner.errors import InputError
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
    content = json.dumps({"format": FORMAT_VERSION, **asdict(card)}, indent=1) + "\n"
    write_whole(folder / HUB_CARD_NAME, content.encode())


def read_hub_card(folder: Path) -> HubCard:
    path = folder / HUB_CARD_NAME
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored.pop("format")) != FORMAT_VERSION:
            raise ValueError(f"it has format version {version!r}")
        renames = tuple((str(old), str(new)) for old, new in stored["renames"])
        card = HubCard(**stored | {"labels": tuple(map(str, stored["labels"])), "renames": renames})
        hash(card)
    except (AttributeError, KeyError, OSError, TypeError, ValueError) as error:
        cause = f"this model cannot be read ({error}); delete its folder, and add it again"
        raise InputError.at(path, None, cause) from None
    return card
