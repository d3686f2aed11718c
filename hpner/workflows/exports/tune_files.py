"""`hpner tune` and `hpner.tune`: from a model and a labelled file to an export."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from hpner import locations
from hpner.analysis.pairing import Labelled, pair
from hpner.corpus.files import read_file
from hpner.corpus.intake import ReadOptions
from hpner.corpus.sentences import types_of
from hpner.corpus.table import MentionTable
from hpner.errors import InputError
from hpner.models.costs import Costs
from hpner.models.settings import Abilities, check_scores, settings_for
from hpner.store.points import Point
from hpner.workflows.exports import exporting, tuning
from hpner.workflows.models.locating import locate


@dataclass(frozen=True)
class Request:
    model: str
    labelled: Path
    precision: float | Mapping[str, float]
    types: Sequence[str] = ()
    confidence: float = tuning.DEFAULT_CONFIDENCE
    costs: Costs | None = None
    o_bias: float = 0.0
    renames: Mapping[str, str | None] = field(default_factory=dict)
    device: str = "auto"


def tune(
    request: Request, reading: ReadOptions, out: Path | None, *, overwrite: bool
) -> tuple[Point, tuple[str, ...]]:
    """With all the model's types."""
    if out:
        exporting.check_destination(out, overwrite=overwrite)
    sentences = read_file(request.labelled, reading, "reference")
    gold, file = Labelled(request.labelled.name, sentences), locations.user_path(request.model)
    located = None if file.is_file() else locate(request.model, request.renames)
    if located:
        abilities, exported = located.abilities, located.exported
    else:
        mentions = _predictions(request, file, reading, gold)
        types = tuple(sorted({*mentions.type.tolist(), *types_of(sentences)}))
        abilities, exported = Abilities(types, "it is a file of predictions"), None
    aim = tuning.aim_for(request.precision, request.types, abilities.types, request.confidence)
    settings = settings_for(abilities, None, request.costs, request.o_bias, exported)
    if located:
        from hpner.workflows.tagging.tagger import load_tagger

        tagger = load_tagger(located, request.device)
        unfiltered = replace(settings, thresholds={}, left_out=())
        mentions = MentionTable.of(list(tagger.tag_sentences(sentences, unfiltered)))
    name = Path(request.model).name if file.exists() else request.model
    tuned = tuning.tune(name, mentions, settings, gold, aim, located.seen if located else None)
    if out:
        exporting.export(located, tuned, out, overwrite=overwrite)
    return tuned, abilities.types


def as_json(point: Point) -> dict[str, Any]:
    def thresholds(key: str) -> dict[str, float | None]:
        choices = {type_: getattr(own, key) for type_, own in point.promises.items()}
        return {type_: choice and choice.threshold for type_, choice in choices.items()}

    return {
        "thresholds": thresholds("promised"),
        "face_value_thresholds": thresholds("face_value"),
        "confidence": point.confidence,
        "by_type": {type_: asdict(own) for type_, own in point.promises.items()},
        "data": asdict(point.evidence),
    }


def _predictions(
    request: Request, file: Path, reading: ReadOptions, gold: Labelled
) -> MentionTable:
    if request.o_bias or request.renames:
        raise InputError("a file of predictions takes no O bias and no --map")
    predicted = read_file(file, replace(reading, tag_column=None), "predictions")
    mentions = pair(
        gold._replace(name=str(request.labelled)), Labelled(str(file), predicted)
    ).mentions
    check_scores(file, mentions)
    return mentions
