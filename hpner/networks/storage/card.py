"""A checkpoint's `model.json`. Free of torch, so that pages can list models quickly."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import msgspec

from hpner.decoding.costs import Costs
from hpner.decoding.scoring import Scoring
from hpner.networks.config import (
    EncoderConfig,
    FeatureConfig,
    NetworkConfig,
    TransformerConfig,
    TunedConfig,
)
from hpner.system import versioned
from hpner.system.errors import InputError, naming
from hpner.text.splitting.splitter import Splitter

FORMAT_VERSION = 2
CARD_NAME = "model.json"
TENSOR_FILE = re.compile(r"(weights|vectors|seen)-[0-9a-f]{12}\.safetensors")
MEMBERS_FOLDER = ".members"  # where a sweep keeps the runs that make up an ensemble


@dataclass(frozen=True)
class EpochResult:
    """An epoch's record. `seconds` counts from the start of training, and `loss` is per token."""

    epoch: int
    seconds: float
    loss: float
    dev_f1: float | None


@dataclass(frozen=True)
class Training:
    """How a checkpoint was trained. `trainer`, `l2` and `dropout` are those of a feature model."""

    corpus: str
    fingerprint: str
    key: str  # a digest of the run's data and options
    seed: int
    device: str
    init: str | None  # a digest of the weights that it began with
    history: tuple[EpochResult, ...]
    piece_length: float | None = None
    trainer: str | None = None
    l2: float | None = None
    dropout: float | None = None  # older cards lack it
    had_a_teacher: bool = False


@dataclass(frozen=True)
class Card:
    """A checkpoint's description. It holds its files' digests, so equal cards mean equal models."""

    network: NetworkConfig
    scoring: Scoring
    training: Training
    weights: tuple[str, ...]  # one for each member
    vectors: str
    seen: str | None = None
    splitter: Splitter | None = None  # version 1 had none

    def __post_init__(self) -> None:
        digests = (*self.weights, self.vectors, *filter(None, [self.seen]))
        if not self.weights or not all(re.fullmatch("[0-9a-f]{64}", d) for d in digests):
            raise ValueError("a digest is not a SHA-256")

    def to_json(self) -> bytes:
        stored = asdict(self)
        stored["scoring"]["echo"] = stored["scoring"].pop("equal_strings_weight")
        return versioned.dumped(FORMAT_VERSION, stored, indent=1)


def read_card(folder: Path) -> Card:
    path = folder / CARD_NAME
    if not path.is_file():
        raise InputError.at(folder, None, f"not a checkpoint: there is no {CARD_NAME} in it")
    with naming(path):
        text = path.read_bytes()
    try:
        stored = json.loads(text)
        if versioned.is_known(stored["format"], FORMAT_VERSION):
            return _card(stored)
    except json.JSONDecodeError as error:
        raise damaged(path, error.msg, error.lineno) from None
    except KeyError as error:
        raise damaged(path, f"{error} is missing") from None
    except (TypeError, ValueError) as error:
        raise damaged(path, str(error)) from None
    raise versioned.other_version(path, stored["format"], FORMAT_VERSION)


def damaged(path: Path, cause: str, line: int | None = None) -> InputError:
    advice = "restore it from a copy or train it again"
    return InputError.at(path, line, f"the checkpoint is damaged ({cause}); {advice}")


def _card(stored: dict[str, Any]) -> Card:
    scoring = {**stored["scoring"]}
    scoring["equal_strings_weight"] = scoring.pop("echo", 0.0)
    card = Card(
        network_config(stored["network"]),
        Scoring(**scoring),
        msgspec.convert(stored["training"], Training, strict=False),
        tuple(stored["weights"]),
        stored["vectors"],
        stored.get("seen"),
        versioned.converted(stored.get("splitter"), Splitter) if stored.get("splitter") else None,
    )
    hash(card)  # cards key caches, so a list in place of a value must fail here
    return card


def network_config(stored: dict[str, Any]) -> NetworkConfig:
    nested: dict[str, Any] = {
        "types": tuple(stored["types"]),
        "encoder": _encoder(stored["encoder"]),
        "fixed_costs": stored["fixed_costs"] and Costs(**stored["fixed_costs"]),
    }
    return NetworkConfig(**stored | nested)


def _encoder(stored: dict[str, Any]) -> EncoderConfig | TunedConfig | FeatureConfig:
    if "templates" in stored:
        return FeatureConfig(tuple(stored["templates"]), stored["rich_edges"])
    if "is_small" in stored:
        return TunedConfig(**stored)
    return (TransformerConfig if "backbone" in stored else EncoderConfig)(**stored)
