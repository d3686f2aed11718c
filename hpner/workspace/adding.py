"""Adding corpora, predictions and models to the workspace, and taking them out."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from hpner.corpus import writers
from hpner.corpus.catalog import corpora
from hpner.corpus.documents import split_three_ways
from hpner.corpus.formats.parquet import label_names_beside
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.sidecar import SIDECAR_NAME, sidecar_content, stored_options
from hpner.evaluation.measures.pairing import Labelled, Paired, pair
from hpner.evaluation.splits import Split
from hpner.models import catalog, removed_corpora
from hpner.models.kinds.predictions import Predicted, Predictions, check_scores
from hpner.models.model import Model
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.system.files import new_folder, write_whole
from hpner.system.files import remove as remove_path
from hpner.text.mention_table import MentionTable
from hpner.workspace import corrections, jobs, leftovers, names, reviews, uploads

_SYNONYMS = [
    {"org", "organization", "organisation", "corporation", "company"},
    {"per", "pers", "person", "people"},
    {"loc", "location", "gpe", "geo", "place"},
    {"misc", "miscellaneous"},
]


def is_a_corpus(name: str) -> bool:
    return name in corpora() or corpus_folder(name).exists()


def corpus_folder(name: str) -> Path:
    return locations.home() / "corpora" / name


@contextmanager
def new_corpus(name: str) -> Iterator[Path]:
    """Fill the folder that this yields, which then becomes a corpus with nothing attached to it."""
    names.check_name(name, is_a_corpus)
    place = corpus_folder(name)
    if leftovers.jobs_on(place):  # a corpus of this name was deleted outside the app
        leftovers.clear(place)
    corrections.forget(place)
    with new_folder(place) as folder:
        yield folder


def add_corpus(
    name: str,
    files: Mapping[str, Path],
    options: ReadOptions,
    encodings: Mapping[str, str | None] | None = None,
) -> None:
    """Copy each split's file into the workspace as it is, with the options for reading it.

    A split's entry in `encodings` outranks the encoding in `options`.
    """
    names.check_name(name, is_a_corpus)
    encoding_of = {}
    for split, path in files.items():
        encoding = (encodings or {}).get(split) or options.encoding or stored_options(path).encoding
        uploads.read(path, replace(options, encoding=encoding))
        if encoding:
            encoding_of[split] = encoding
    first = next(iter(files.values()))
    options = options.over(stored_options(first))
    options = replace(options, labels=options.labels or tuple(label_names_beside(first)) or None)
    with new_corpus(name) as folder:
        copies = {split: uploads.copy_split(path, split, folder) for split, path in files.items()}
        by_name = {copies[split].name: encoding for split, encoding in encoding_of.items()}
        write_whole(
            folder / SIDECAR_NAME, sidecar_content(replace(options, encoding=None), by_name)
        )


def add_split_copy(corpus: str) -> str:
    """Add all a corpus's text again as train, dev and test, and give the copy's name.

    The split is the same every time, so a copy that is already here is not made again.
    """
    path = corpora().get(corpus)
    if not path:
        raise InputError(f"the corpus {corpus} has been removed")
    files = [read.sentences for read in uploads.read_corpus(path).values()]
    contents = {
        f"{split}.jsonl": "".join(writers.as_json_lines(sentences)).encode()
        for split, sentences in split_three_ways(files).items()
    }
    if stored_options(path).overlaps == "keep":
        contents[SIDECAR_NAME] = sidecar_content(ReadOptions(overlaps="keep"))

    def is_another_corpus(name: str) -> bool:
        copies = {corpus_folder(name) / file: content for file, content in contents.items()}
        is_the_copy = all(p.is_file() and p.read_bytes() == each for p, each in copies.items())
        return is_a_corpus(name) and not is_the_copy

    with names.one_at_a_time():
        name = names.free_name(f"{corpus}-split", is_another_corpus)
        if not is_a_corpus(name):
            with new_corpus(name) as folder:
                for file, content in contents.items():
                    write_whole(folder / file, content)
    return name


def paired(path: Path, options: ReadOptions, splits: Mapping[str, Split]) -> tuple[Split, Paired]:
    """Find the split that some predictions are for. If none fits, raise the nearest's fault."""
    faults = []
    fitting = []
    for split in splits.values():
        distance = True, math.inf
        try:
            sentences = uploads.read_predictions(path, options, split).sentences
            starts_otherwise = split.sentences[0].tokens != sentences[0].tokens
            distance = starts_otherwise, abs(len(split.sentences) - len(sentences))
            found = pair(Labelled(split.name, split.sentences), Labelled(str(path), sentences))
        except InputError as fault:
            faults.append((distance, fault))
        else:
            fitting.append((split, found))
            if not found.respelt:
                break
    if not fitting:
        raise min(faults, key=lambda each: each[0])[1]
    split, found = min(fitting, key=lambda each: each[1].respelt)
    check_scores(path, found.mentions)
    return split, found


def add_predictions(name: str, corpus: str, split: Split, mentions: MentionTable) -> None:
    """Add predictions for a split. They join any that the name holds for other splits."""
    with names.one_at_a_time():
        check_predictions_name(name, split)
        known = catalog.predictions()
        earlier = Predictions.open(known[name]).by_digest if name in known else {}
        if any(each.mentions.has_scores != mentions.has_scores for each in earlier.values()):
            raise InputError(f"only some of {name}'s splits would have scores; choose another name")
        splits = earlier | {split.text.tokens_digest: Predicted(corpus, split.name, mentions)}
        if earlier:
            Predictions(splits).save(known[name])
            return
        with new_folder(locations.home() / "predictions" / name) as folder:
            Predictions(splits).save(folder)


def check_predictions_name(name: str, split: Split) -> None:
    """Refuse a name that is taken, unless by predictions that lack this split."""
    folder = catalog.predictions().get(name)
    if folder is None or Predictions.open(folder).covers(split.text):
        names.check_name(name)


def add_model(name: str, model: Model) -> None:
    with names.taking(name), new_folder(locations.home() / "models" / name) as folder:
        model.save_reference(folder)


def systems() -> dict[str, Tagger]:
    """Give the models and predictions of which another model can be made."""
    return catalog.at_hand().taggers


def likely_renames(types: tuple[str, ...], corpus_types: tuple[str, ...]) -> dict[str, str]:
    """Match each type with its namesake in the corpus, in any case or by a synonym, or itself."""

    def namesake(type_: str) -> str:
        alike = next((group for group in _SYNONYMS if type_.lower() in group), {type_.lower()})
        found = (other for other in corpus_types if other.lower() in alike)
        return type_ if type_ in corpus_types else next(found, type_)

    return {type_: namesake(type_) for type_ in types}


def removable() -> dict[str, dict[str, Path]]:
    """List all that the workspace holds, by kind."""
    added = {name: path for name, path in corpora().items() if path == corpus_folder(path.name)}
    return {
        "corpus": added,
        "predictions": catalog.predictions(),
        "model": catalog.users_models(),
        "review": reviews.listed(),
    }


def remove(path: Path) -> None:
    """Delete something, and the finished job that made it, which would keep its name taken.

    A corpus takes its jobs and its corrections with it.
    """
    with names.one_at_a_time():
        if path == corpus_folder(path.name):
            leftovers.clear(path)
            corrections.forget(path)
        remove_path(path)
        removed_corpora.forget(path)
    job = jobs.listed()[0].get(path.name)
    if job and job.request.destination(job.name, locations.home()) == path:
        jobs.forget(job.name)
