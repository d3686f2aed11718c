"""A checkpoint's `model.json`. Free of torch, so that pages can list models quickly."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hpner.errors import InputError
from hpner.models.config import EncoderConfig, NetworkConfig

FORMAT_VERSION = 1
CARD_NAME = "model.json"


@dataclass(frozen=True)
class Pass:
    """`seconds` counts from the start of training, and `loss` is the mean over tokens."""

    epoch: int
    seconds: float
    loss: float
    dev_f1: float | None


@dataclass(frozen=True)
class Training:
    """`init` is the digest of the weights that training started from, if any."""

    corpus: str
    fingerprint: str
    seed: int
    device: str
    init: str | None
    history: tuple[Pass, ...]


@dataclass(frozen=True)
class Card:
    """`weights` and `vectors` are SHA-256 digests, so equal cards mean equal models."""

    network: NetworkConfig
    temperature: float
    training: Training
    weights: str
    vectors: str

    def __post_init__(self) -> None:
        if not all(re.fullmatch("[0-9a-f]{64}", d) for d in (self.weights, self.vectors)):
            raise ValueError("a digest is not a SHA-256")
        if not 0 < self.temperature < float("inf"):
            raise ValueError("the temperature is not a positive number")

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self)}, indent=1) + "\n"


def read_card(folder: Path) -> Card:
    path = folder / CARD_NAME
    if not path.is_file():
        raise InputError.at(folder, None, f"not a checkpoint: there is no {CARD_NAME} in it")
    try:
        return _card(json.loads(path.read_bytes()))
    except OSError as error:
        raise InputError.from_os(error, path) from None
    except InputError as error:
        raise InputError.at(path, None, str(error)) from None
    except json.JSONDecodeError as error:
        raise damaged(path, error.msg, error.lineno) from None
    except KeyError as error:
        raise damaged(path, f"{error} is missing") from None
    except (TypeError, ValueError) as error:
        raise damaged(path, str(error)) from None


def damaged(path: Path, cause: str, line: int | None = None) -> InputError:
    advice = "restore it from a copy or train it again"
    return InputError.at(path, line, f"the checkpoint is damaged ({cause}); {advice}")


def _card(stored: dict[str, Any]) -> Card:
    if stored["format"] != FORMAT_VERSION:
        raise InputError(
            f"the checkpoint has format version {stored['format']!r}, and this hpner reads "
            f"version {FORMAT_VERSION}; upgrade hpner"
        )
    network, training = stored["network"], stored["training"]
    nested = {"types": tuple(network["types"]), "encoder": EncoderConfig(**network["encoder"])}
    history = tuple(Pass(**entry) for entry in training["history"])
    card = Card(
        NetworkConfig(**network | nested),
        stored["temperature"],
        Training(**training | {"history": history}),
        stored["weights"],
        stored["vectors"],
    )
    hash(card)  # cards key caches, so a list in place of a value must fail here
    return card
