"""Making a vote of any systems, whose predictions may lie in the workspace or in files."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hpner.corpus.reading.options import Note, ReadOptions
from hpner.evaluation.splits import Split
from hpner.models import catalog
from hpner.models.kinds.ensemble import Ensemble
from hpner.models.kinds.predictions import Predicted, Predictions
from hpner.models.model import Model
from hpner.system import locations
from hpner.system.errors import InputError, in_words
from hpner.workspace import adding, uploads


def system_named(name: str, splits: Mapping[str, Split], reading: ReadOptions) -> Model:
    """Find a model, the workspace's predictions, or a file of predictions for one of the splits."""
    path = locations.user_path(name)
    if path.is_file():
        return _predictions_in(path, splits, reading)
    listed = catalog.at_hand().taggers.get(name) if name in catalog.predictions() else None
    if listed and not listed.point and not path.exists():
        return listed.model
    return catalog.locate_unexported(name)


def vote_of(members: Sequence[Model], corpus: str | None, splits: Collection[Split]) -> Ensemble:
    """Make a vote for a corpus's splits. Each member, even an ensemble, has one voice."""
    if len(members) < 2:
        raise InputError("a vote needs two systems or more")
    vote = Ensemble(members, corpus=corpus, by_vote=True)
    if splits and not any(vote.covers(split.text) for split in splits):
        raise InputError(f"no split of {corpus} has predictions from all of these systems")
    return vote


def about_types(members: Mapping[str, Model]) -> str | None:
    """Say which types only one member has, since it may be that the others name them otherwise."""
    said = []
    for name, member in members.items():
        others = {t for n, other in members.items() if n != name for t in other.abilities.types}
        own = [type_ for type_ in member.abilities.types if type_ not in others]
        if own and others:
            said.append(f"Only {name} tags {in_words(own)}.")
    return " ".join(said) or None


def _predictions_in(path: Path, splits: Mapping[str, Split], reading: ReadOptions) -> Predictions:
    if not splits:
        advice = "give --vote, and the labelled text that they are for as --corpus"
        raise InputError.at(path, None, f"this is a file, and so predictions; {advice}")
    options = replace(reading, tag_column=None)  # that one is the gold's
    split, paired = adding.paired(path, options, splits)
    for note in uploads.read_predictions(path, options, split).notes:
        reading.hear(note)
    if paired.respelt:
        what = "tokens spelt differently from the gold's, and matched by position"
        reading.hear(Note(path, None, what, paired.respelt))
    predicted = Predicted(split.corpus.name, split.name, paired.mentions)
    return Predictions({split.text.tokens_digest: predicted})
