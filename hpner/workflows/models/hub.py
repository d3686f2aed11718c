"""Finding and loading a Hugging Face token classifier. No code of the model's own is run."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from hpner import locations
from hpner.corpus.schemes import Tag, parse_tag
from hpner.corpus.tags import bare_type, has_bare_types
from hpner.errors import InputError, check_type, naming, shorten
from hpner.models.extras import import_transformers
from hpner.models.settings import Abilities
from hpner.store import catalog
from hpner.store.card import CARD_NAME
from hpner.store.hub import HUB_CARD_NAME, HubCard, read_hub_card

if TYPE_CHECKING:
    import torch

    from hpner.models.token_classifier import TokenClassifier

_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")
_CONFIG_NAME = "config.json"
_MODEL_FILES = (".json", ".txt", ".model", ".safetensors", ".bin")


def find(model: str | Path) -> HubCard | None:
    """None if `model` is not a Hugging Face model. Only OWNER/NAME is looked up on the hub."""
    path = locations.user_path(model)
    if (path / CARD_NAME).is_file() or (str(model) in catalog.available() and not path.is_dir()):
        return None
    if (folder := catalog.folder_with(HUB_CARD_NAME, model)) is not None:
        return read_hub_card(folder)
    if (path / _CONFIG_NAME).is_file():
        return _card(str(path.absolute()), None)
    if _HUB_NAME.fullmatch(str(model)) and not Path(path.parts[0]).exists():
        return _card(str(model), _latest_commit(str(model)))
    return None


def renamed(card: HubCard, renames: Mapping[str, str | None]) -> HubCard:
    """A type that becomes None or "" is left out."""
    own = types_of(replace(card, renames=()))
    for type_ in renames:
        check_type(type_, own, "this model's")
    merged = dict(card.renames) | {old: (new or "").strip() for old, new in renames.items()}
    return replace(card, renames=tuple((old, new) for old, new in merged.items() if old != new))


def tags_of(card: HubCard) -> list[Tag]:
    """Each label's tag, under the model's own types."""
    is_bare = has_bare_types(card.labels)
    tags = [parse_tag(label) or (bare_type(label) if is_bare else None) for label in card.labels]
    if odd := [label for label, tag in zip(card.labels, tags, strict=True) if tag is None]:
        cause = f"its label {shorten(odd[0])} is not a tag such as O or B-ORG"
        raise InputError.at(
            card.source, None, f"{cause}; name its labels in config.json's id2label"
        )
    return [tag for tag in tags if tag]


def types_of(card: HubCard) -> tuple[str, ...]:
    renames = dict(card.renames)
    return tuple(sorted({renames.get(tag.type, tag.type) for tag in tags_of(card)} - {""}))


def abilities_of(card: HubCard) -> Abilities:
    return Abilities(types_of(card), "it is a Hugging Face model, which has no costs")


def files_of(card: HubCard) -> list[Path]:
    """Of a model in a folder. What a training run leaves beside it is passed over."""
    paths = (path for path in Path(card.source).iterdir() if path.suffix in _MODEL_FILES)
    return sorted(path for path in paths if path.name != "training_args.bin")


def content_digest(card: HubCard) -> str:
    """Of the weights and the tokenizer. A commit names those, and a folder's can change."""
    if card.revision:
        return f"{card.source}@{card.revision}"
    with naming(Path(card.source)):
        return _digest_of(
            tuple((p, p.stat().st_size, p.stat().st_ctime_ns) for p in files_of(card))
        )


def load(card: HubCard, device: "torch.device") -> "TokenClassifier":
    import torch

    from hpner.models.token_classifier import TokenClassifier

    transformers = import_transformers()
    where = {"revision": card.revision, "trust_remote_code": False}
    with loading(card.source):
        model, found = transformers.AutoModelForTokenClassification.from_pretrained(
            card.source, dtype=torch.float32, output_loading_info=True, **where
        )
        classifier = TokenClassifier(model.to(device), tokenizer_of(card.source, card.revision))
    check_whole(card.source, found["missing_keys"])
    if _labels(model.config) != card.labels:
        raise InputError.at(card.source, None, "its labels have changed; add it again")
    return classifier


def tokenizer_of(source: str, revision: str | None) -> object:
    tokenizer = import_transformers().AutoTokenizer.from_pretrained(
        source, add_prefix_space=True, revision=revision, trust_remote_code=False
    )
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError.at(source, None, "its tokenizer's files are missing")
    return tokenizer


def check_whole(source: str, missing: Collection[str]) -> None:
    if missing:  # transformers would fill them at random
        raise InputError.at(source, None, f"it has no weights for {min(missing)}")


def _card(source: str, revision: str | None) -> HubCard:
    with loading(source):
        load_config = import_transformers().AutoConfig.from_pretrained
        config = load_config(source, revision=revision, trust_remote_code=False)
    kinds = config.architectures or []
    if kinds and not any("TokenClassification" in kind for kind in kinds):
        cause = f"it is a {kinds[0]}, and not a model for token classification"
        raise InputError.at(source, None, cause)
    card = HubCard(source, revision, _labels(config))
    tags_of(card)
    return card


def _labels(config: object) -> tuple[str, ...]:
    return tuple(str(label) for _, label in sorted(vars(config)["id2label"].items()))


def _latest_commit(name: str) -> str:
    from huggingface_hub import hf_hub_download

    import_transformers()
    try:
        return Path(hf_hub_download(name, _CONFIG_NAME)).parent.name
    except Exception as error:  # the client raises its own, its HTTP library's and the system's
        cause = "no such checkpoint, and no Hugging Face model of this name could be fetched"
        raise InputError.at(name, None, f"{cause} ({type(error).__name__})") from error


@lru_cache(maxsize=64)
def _digest_of(files: tuple[tuple[Path, int, int], ...]) -> str:
    digest = hashlib.sha256()
    for path, *_ in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@contextmanager
def loading(source: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # transformers passes on the errors of a dozen libraries
        cause = f"it cannot be loaded ({type(error).__name__}: {shorten(str(error), 200)})"
        if "trust_remote_code" in str(error):
            cause = "it needs code of its own, which hpner never runs"
        raise InputError.at(source, None, cause) from error
