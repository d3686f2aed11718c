"""`hpner compare`: from a labelled file and two models, or their predictions, to a comparison."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from hpner.corpus.catalog import corpus_path
from hpner.corpus.files import read_file
from hpner.corpus.inputs.reading import CORPUS_SUFFIXES
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import WHOLE, Corpus
from hpner.evaluation.comparison import Comparison
from hpner.evaluation.evaluator import Evaluator
from hpner.evaluation.measures.pairing import Labelled
from hpner.evaluation.measures.type_names import about_unmet_types
from hpner.evaluation.outcome import Judged, Outcome
from hpner.evaluation.prediction_files import as_tagger, read_predictions, unfiltered_mentions
from hpner.evaluation.splits import Split, why_unfit
from hpner.models import catalog
from hpner.models.renaming import Renames
from hpner.models.tagger import Tagger
from hpner.system.errors import InputError, check_type, in_words
from hpner.text.seen import RECURRING_SHARE

Say = Callable[[str], object]


@dataclass(frozen=True)
class Request:
    gold: Path
    old: str  # a model, or a file of its predictions
    new: str
    precision: float
    type: str | None = None
    renames: Renames = field(default_factory=dict)  # for whichever side has those types
    device: str = "auto"


def compare(
    request: Request, reading: ReadOptions, say: Say
) -> tuple[Comparison, Outcome, Outcome]:
    """Give the comparison, and the old and the new outcome. Nothing is kept on disk."""
    if not 0 < request.precision <= 1:
        raise InputError(f"--precision is a fraction, such as 0.95, and not {request.precision:g}")
    split = _split(request, reading)
    gold = Labelled(str(request.gold), split.sentences)
    sides = request.old, request.new
    opened = [_opened(side, request.renames, reading, gold, say) for side in sides]
    known = sorted({type_ for _, types in opened for type_ in types})
    for type_ in request.renames:
        check_type(type_, known, "these models'")

    names = (
        sides if request.old != request.new else (f"{request.old} (old)", f"{request.new} (new)")
    )
    taggers = [replace(tagger, name=name) for name, (tagger, _) in zip(names, opened, strict=True)]
    for tagger in taggers:
        unfit = why_unfit(tagger, [split])
        if unfit:
            raise InputError.at(tagger.name, None, f"it {unfit}")
    old, new = (_outcome(tagger, split, request.device, say) for tagger in taggers)
    _check_types(request, old)
    return Comparison([old, new], request.type, request.precision), old, new


def _split(request: Request, reading: ReadOptions) -> Split:
    corpus = Corpus.open(request.gold, reading)
    if WHOLE not in corpus.files:
        names = in_words([path.name for path in corpus.files.values()])
        raise InputError.at(request.gold, None, f"give one of this corpus's files: {names}")
    sentences = read_file(request.gold, reading, "reference")  # it may hold predictions too
    split = Split(corpus, WHOLE)
    split.sentences = sentences
    if not split.types:
        raise InputError.at(request.gold, None, "it has no mentions, so no model has any recall")
    if request.type is not None:
        check_type(request.type, split.types, "the gold's")
    return split


def _opened(
    side: str, renames: Renames, reading: ReadOptions, gold: Labelled, say: Say
) -> tuple[Tagger, tuple[str, ...]]:
    """Find a side's tagger, and give the types that it had before any was renamed."""
    path = corpus_path(side)
    if path.exists() and not path.is_dir():
        paired = read_predictions(path, reading, gold)
        if paired.warning:
            say(f"{side}: {paired.warning}")
        types = tuple(set(paired.mentions.type.tolist()))
        return as_tagger(side, path, paired.mentions.renamed(renames), gold), types
    if path.suffix.lower() in CORPUS_SUFFIXES and not path.exists():
        raise InputError.at(side, None, "no such file of predictions")
    tagger = catalog.locate(side)
    its_renames = {old: new for old, new in renames.items() if old in tagger.types}
    return catalog.locate(side, its_renames) if its_renames else tagger, tagger.types


def _outcome(tagger: Tagger, split: Split, device: str, say: Say) -> Outcome:
    """Run a tagger as it would be deployed, so an export has its thresholds."""
    read, settings = split.as_read_by(tagger), tagger.settings
    loaded = tagger.loaded(device, for_promise=True)
    mentions = unfiltered_mentions(loaded, settings, read.text.sentences)
    uncut = Judged(read.resplit.onto_gold(mentions), split.gold, split.document, Judged.cut_at)
    unmet = about_unmet_types(split.gold, uncut.mentions, {})
    if unmet:
        say(f"{tagger.name}: {unmet}")
    learnt = Evaluator().learnt_share(tagger, split)
    if learnt > RECURRING_SHARE:
        say(f"{tagger.name} was trained on {learnt:.0%} of this text, which flatters it.")
    decoded = uncut.thresholded(settings.cutoffs)
    return Outcome(tagger.name, tagger, split, settings, settings.cutoffs, decoded, uncut.mentions)


def _check_types(request: Request, old: Outcome) -> None:
    """Refuse an old model whose types are all named otherwise, since anything would beat it."""
    types = set(old.uncut.type.tolist())
    if types and types.isdisjoint(old.split.types):
        cause = f"none of its types is the gold's ({in_words(old.split.types)})"
        raise InputError.at(request.old, None, f"{cause}; rename them with --map TYPE=NEW")
