"""`hpner tune` and `hpner.tune`: from a model and a labelled file to an export."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from hpner import locations
from hpner.analysis.pairing import Labelled, pair
from hpner.analysis.promises import DEFAULT_CONFIDENCE
from hpner.corpus.files import read_file
from hpner.corpus.intake import ReadOptions
from hpner.corpus.sentences import Sentence, types_of
from hpner.corpus.table import MentionTable
from hpner.errors import InputError
from hpner.models.costs import Costs
from hpner.models.settings import Abilities, Settings, check_scores, settings_for
from hpner.store.points import Point, Subject
from hpner.workflows.exports import exporting, measuring, promise_text, tuning
from hpner.workflows.exports.measuring import Measurement
from hpner.workflows.models.locating import locate
from hpner.workflows.models.sources import Runnable


@dataclass(frozen=True)
class Request:
    model: str
    labelled: Path
    precision: float | Mapping[str, float]
    types: Sequence[str] = ()
    confidence: float = DEFAULT_CONFIDENCE
    costs: Costs | None = None
    o_bias: float = 0.0
    renames: Mapping[str, str | None] = field(default_factory=dict)
    device: str = "auto"
    on: Subject = "mentions"


def tune(
    request: Request, reading: ReadOptions, out: Path | None, *, overwrite: bool
) -> tuple[Point, tuple[str, ...]]:
    """Tune, and export to `out` if it is given. Returns all the model's types too."""
    if out:
        exporting.check_destination(out, overwrite=overwrite)
    gold = Labelled(request.labelled.name, read_file(request.labelled, reading, "reference"))
    path = locations.user_path(request.model)
    name = Path(request.model).name if path.exists() else request.model
    model = None if path.is_file() else locate(request.model, request.renames)
    if model:
        types = model.types
        aim = _aim(request, types)
        measurement = _of_model(request, name, model, gold)
    else:
        mentions = _predictions(request, path, reading, gold)
        types = tuple(sorted({*mentions.type.tolist(), *types_of(gold.sentences)}))
        aim = _aim(request, types)
        abilities = Abilities(types, "it is a file of predictions")
        settings = settings_for(abilities, None, request.costs, request.o_bias)
        measurement = measuring.of_predictions(name, mentions, settings, gold)
    point = tuning.tune(measurement, aim)
    if out and not point.promised_types:
        reasons = " ".join(promise_text.about_types(point))
        raise InputError(f"no type can be promised, so nothing is written to {out}. {reasons}")
    if out:
        exporting.export(model, point, out, overwrite=overwrite)
    return point, types


def _aim(request: Request, types: Sequence[str]) -> tuning.Aim:
    return tuning.aim_for(request.precision, request.types, types, request.confidence, request.on)


def _of_model(request: Request, name: str, model: Runnable, gold: Labelled) -> Measurement:
    settings = settings_for(model.abilities, None, request.costs, request.o_bias, model.exported)
    from hpner.workflows.tagging.tagger import load_tagger  # it loads torch

    tagger = load_tagger(model, request.device)
    unfiltered = Settings(costs=settings.costs, o_bias=settings.o_bias)

    def run(sentences: Sequence[Sentence]) -> MentionTable:
        return MentionTable.of(list(tagger.tag_sentences(sentences, unfiltered)))

    return measuring.of_model(name, model, settings, gold, run)


def as_json(point: Point) -> dict[str, Any]:
    def thresholds(key: str) -> dict[str, float | None]:
        choices = {type_: getattr(own, key) for type_, own in point.promises.items()}
        return {type_: choice and choice.threshold for type_, choice in choices.items()}

    return {
        "thresholds": thresholds("promised"),
        "face_value_thresholds": thresholds("face_value"),
        "confidence": point.confidence,
        "on": point.on,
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
