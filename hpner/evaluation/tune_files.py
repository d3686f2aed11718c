"""`hpner tune` and `hpner.tune`: from a model and a labelled file to an export."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from hpner.corpus.corrections.copies import refuse_marked
from hpner.corpus.files import read_file
from hpner.corpus.reading.options import ReadOptions
from hpner.decoding.costs import Costs
from hpner.evaluation.measures.pairing import Labelled
from hpner.evaluation.measures.type_names import about_unused_renames
from hpner.evaluation.prediction_files import as_tagger, read_predictions, unfiltered_mentions
from hpner.evaluation.promises import tuning
from hpner.evaluation.promises.measuring import measure
from hpner.evaluation.promises.thresholds import DEFAULT_CONFIDENCE
from hpner.models import catalog, exports, folders
from hpner.models.point import Choice, Point, Subject
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.system.errors import InputError


@dataclass(frozen=True)
class Request:
    model: str  # or a file of its predictions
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
        folders.check_destination(out, folders.Export, overwrite=overwrite)
    refuse_marked(request.labelled.name, request.labelled)
    gold = Labelled(request.labelled.name, read_file(request.labelled, reading, "reference"))
    tagger = _tagger_for(request, reading, gold)
    aim = tuning.aim_for(
        request.precision, request.types, tagger.types, request.confidence, request.on
    )
    settings = tagger.settings_for(None, request.costs, request.o_bias)
    run = partial(unfiltered_mentions, tagger.loaded(request.device, for_promise=True), settings)
    point = tuning.tune(measure(tagger, settings, gold, run), aim)
    if out:
        exports.require_a_promise(point, out)
        exports.export(tagger.model, point, out, overwrite=overwrite)
    return point, tagger.types


def as_json(point: Point) -> dict[str, Any]:
    promises = point.promises.items()
    return {
        "thresholds": {type_: _threshold(promise.promised) for type_, promise in promises},
        "face_value_thresholds": {
            type_: _threshold(promise.face_value) for type_, promise in promises
        },
        "confidence": point.confidence,
        "on": point.on,
        "by_type": {type_: asdict(promise) for type_, promise in promises},
        "data": asdict(point.evidence),
    }


def _threshold(choice: Choice | None) -> float | None:
    return choice.threshold if choice else None


def _tagger_for(request: Request, reading: ReadOptions, gold: Labelled) -> Tagger:
    path = locations.user_path(request.model)
    name = catalog.without_path(request.model)  # an export holds none
    if not path.is_file():
        return replace(catalog.locate(request.model, request.renames), name=name).to_measure_again()

    if request.o_bias:
        raise InputError("a file of predictions takes no O bias")
    paired = read_predictions(path, reading, gold._replace(name=str(request.labelled)))
    unused = about_unused_renames(paired.mentions, request.renames)
    if unused:  # a misspelt type would leave the real one with no promise, and no cause given
        raise InputError.at(path, None, unused)
    return as_tagger(name, path, paired.mentions.renamed(request.renames), gold)
