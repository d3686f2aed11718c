"""A Hugging Face token classifier: `hub.json` says where it is, and what its types become."""

import copy
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from hpner.decoding.decodes import Decodes
from hpner.decoding.tag_decoder import TagDecoder
from hpner.models import credits
from hpner.models.file_digests import files_digest
from hpner.models.kinds.portable import save_converted
from hpner.models.model import Abilities, Loading, Model
from hpner.networks import hub
from hpner.system import cache, locations, versioned
from hpner.system.errors import InputError, check_type, naming, shorten
from hpner.system.files import json_digest, write_whole
from hpner.text.digests import Text
from hpner.text.schemes import Tag, bare_type, has_bare_types, parse_tag
from hpner.text.sentences import Sentence

if TYPE_CHECKING:
    from hpner.networks.neural.token_classifier import TokenClassifier

FORMAT_VERSION = 1
_COPY_FOLDER = "model"
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")
_MODEL_SUFFIXES = (".json", ".txt", ".model", ".safetensors", ".bin")


@dataclass(frozen=True)
class HubCard:
    source: str  # a folder, or a name on the hub
    revision: str | None  # the commit on the hub
    labels: tuple[str, ...]
    renames: tuple[tuple[str, str], ...] = ()  # a type that becomes "" is left out
    corpus: str | None = None  # the one for which it was added


class HuggingFaceModel(Model):
    manifest = "hub.json"
    inner_folders = (_COPY_FOLDER,)
    called = "a Hugging Face model"
    is_saved_in_place = True
    why_not_portable = None

    def __init__(self, card: HubCard) -> None:
        self.card = card
        self._tags = _tags_of(card)
        self._content = _content_digest(card)
        self._loading = Loading()
        self._classifier: TokenClassifier | None = None
        renames = dict(card.renames)
        types = {renames.get(tag.type, tag.type) for tag in self._tags} - {""}
        why_no_costs = "it is a Hugging Face model, which has no costs"
        self.abilities = Abilities(
            tuple(sorted(types)), why_no_costs, takes_o_bias=True, is_slow=True
        )
        self.identity = json_digest([self._content, card.labels, card.renames])
        self.corpus = card.corpus

    @classmethod
    def open(cls, folder: Path) -> Self:
        advice = "delete its folder, and add the model again"
        card = versioned.read(folder / cls.manifest, FORMAT_VERSION, HubCard, advice)
        if card.revision:
            return cls(card)
        return cls(replace(card, source=str(folder.absolute() / card.source)))  # it may be a copy

    @classmethod
    def find(cls, name: str | Path) -> Self | None:
        """Find a folder of transformers' own or, by OWNER/NAME alone, a model on the hub."""
        path = locations.user_path(name)
        if (path / hub.CONFIG_NAME).is_file():
            source = str(path.absolute())
            revision = None
        elif _HUB_NAME.fullmatch(str(name)) and not Path(path.parts[0]).exists():
            source = str(name)
            revision = hub.latest_commit(source)
        else:
            return None
        return cls(HubCard(source, revision, hub.classifier_labels(source, revision)))

    def renamed(self, renames: Mapping[str, str | None]) -> Self:
        """Rename types, which may be given by their original names or by their present ones."""
        original_types = sorted({tag.type for tag in self._tags} - {""})
        merged = dict(self.card.renames)
        for given, new in renames.items():
            now_so_named = [old for old, present in self.card.renames if present == given != ""]
            if not now_so_named:
                check_type(given, original_types, "this model's")
            for old in now_so_named:
                merged[old] = (new or "").strip()
            if given in original_types:
                merged[given] = (new or "").strip()
        changed = tuple((old, new) for old, new in merged.items() if old != new)
        return type(self)(replace(self.card, renames=changed))

    def load(self, loading: Loading) -> Self:
        """Load the weights, unless cached logits may make them needless."""
        loaded = copy.copy(self)
        loaded._loading = loading
        if not loading.may_cache:
            loaded._classifier = loaded._load_classifier(loading.device)
        return loaded

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        def compute() -> cache.Arrays:
            classifier = self._classifier or self._load_classifier(self._loading.device)
            return {"logits": classifier.logits(sentences, self._loading.advance)}

        if self._loading.may_cache:  # they take minutes on a CPU
            path = cache.path_for("logits", self._content, Text(sentences).tokens_digest)
            arrays = cache.arrays(path, compute)
        else:
            arrays = compute()
        return TagDecoder(arrays["logits"], self._tags, dict(self.card.renames), sentences)

    def save(self, folder: Path) -> None:
        """Save it with a copy of its folder, which may change. A commit on the hub never does."""
        if self.card.revision:
            self.save_reference(folder)
            return
        (folder / _COPY_FOLDER).mkdir()
        with naming(Path(self.card.source)):
            paths = _model_files(self.card)
        for path in paths:
            shutil.copyfile(path, folder / _COPY_FOLDER / path.name)
        if _content_digest(self.card) != self._content:
            raise InputError.at(self.card.source, None, "its files have changed; try again")
        self._write_card(folder, replace(self.card, source=_COPY_FOLDER))

    def save_reference(self, folder: Path) -> None:
        self._write_card(folder, self.card)

    def save_portable(self, folder: Path, shared: Path) -> None:
        from hpner.networks.portable.converting import converted_classifier  # it loads torch

        classifier = self._load_classifier("cpu")
        converted = converted_classifier(classifier, self._tags, dict(self.card.renames))
        origin = self.card.source
        if not self.card.revision:
            origin = "a Hugging Face model in a local folder"
        save_converted(self, converted, [credits.about_origin(origin)], folder, shared)

    def _write_card(self, folder: Path, card: HubCard) -> None:
        write_whole(
            folder / self.manifest, versioned.dumped(FORMAT_VERSION, asdict(card), indent=1)
        )

    def _load_classifier(self, device: str) -> "TokenClassifier":
        from hpner.networks.neural.token_classifier import TokenClassifier  # it loads torch

        classifier = TokenClassifier(self.card.source, self.card.revision, device)
        if classifier.labels != self.card.labels:
            raise InputError.at(self.card.source, None, "its labels have changed; add it again")
        return classifier


def _tags_of(card: HubCard) -> list[Tag]:
    """Read each label as a tag, under the model's own types."""
    are_bare = has_bare_types(card.labels)
    tags = []
    for label in card.labels:
        tag = parse_tag(label) or (bare_type(label) if are_bare else None)
        if tag is None:
            cause = f"its label {shorten(label)} is not a tag such as O or B-ORG"
            advice = "name its labels in config.json's id2label"
            raise InputError.at(card.source, None, f"{cause}; {advice}")
        tags.append(tag)
    return tags


def _model_files(card: HubCard) -> list[Path]:
    """List a model's files in its folder, without what a training run leaves beside them."""
    paths = (path for path in Path(card.source).iterdir() if path.suffix in _MODEL_SUFFIXES)
    kept = (path for path in paths if path.name != "training_args.bin")
    return sorted(kept, key=lambda path: path.name)  # Windows would sort paths without case


def _content_digest(card: HubCard) -> str:
    """Identify the weights and the tokenizer: by their commit, or else by their bytes."""
    if card.revision:
        return f"{card.source}@{card.revision}"
    with naming(Path(card.source)):
        return files_digest(_model_files(card))
