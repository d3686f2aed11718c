"""Running the experiments, down to their aggregate results. Ratios are in percent."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from statistics import mean

import numpy as np

from hpner.corpus.splits import Corpus
from hpner.evaluation.measures.counts import Counts, count, percent
from hpner.evaluation.measures.intervals import Resampler
from hpner.evaluation.measures.selection import PAPER_LEVELS, best_f1_at, nearest_at
from hpner.networks.devices import choose_device, hardware
from hpner.networks.storage.card import read_card
from hpner.networks.storage.weights import unpack_vectors
from hpner.papers.high_precision import claims, methods, paper, plan
from hpner.papers.high_precision.methods import Methods, Setting
from hpner.papers.storage.results import Results, Row
from hpner.system.files import claimed
from hpner.system.workers import Workers
from hpner.training.options import Options, Scale
from hpner.training.request import Listener
from hpner.training.runs import Run

_CONLL_2003_TRAIN = "273031813e89e3bde8b9710c6487a439e1a27f0bc31d408eaefa5f836b1f120d"
_USUAL_PRECISION = 95.0


def reproduce(
    corpus: Corpus, options: Options, scale: Scale, out: Path, workers: Workers, listener: Listener
) -> Results:
    base = Run.prepare(corpus, options)
    test = base.data.test_of(corpus)
    with claimed(out):
        trained = plan.train_all(base, scale, out, workers, listener)
    runs = trained.run_count
    # The workers may have GPUs where this machine has none.
    device = choose_device("cpu" if options.device == "cpu" else "auto")
    splits = methods.Splits([base.data.dev, test], device.type, lambda: listener(runs, runs))
    untuned = {
        model: [splits.setting(seed.name, splits.decode(seed)[0], None) for seed in seeds]
        for model, seeds in trained.untuned.items()
    }
    measured = methods.measure(trained, splits, plan.targets(base))

    is_conll = base.data.fingerprints[0] == _CONLL_2003_TRAIN
    resampler = Resampler(test)
    found = list(claims.untuned_claims(untuned, resampler, is_the_papers_corpus=is_conll))
    for type_, each in measured.items():
        comparison = claims.Comparison(type_, each, untuned["semi-ssvm"][0], resampler)
        found += comparison.claims(is_the_papers_corpus=is_conll)
    assert isinstance(base.start, bytes)
    folders = chain(*trained.untuned.values(), trained.conditioned.values())
    setup = {
        "corpus": corpus.name,
        "is_the_papers_corpus": is_conll,
        "vectors": unpack_vectors(base.start).origin,
        "epochs": options.epoch_count,
        "first_seed": options.seed,
        **asdict(scale),
        "trained_on": sorted({read_card(folder).training.device for folder in folders}),
        "hardware": hardware(device),
    }
    return Results(
        setup,
        table_1=list(_table_1(untuned, base.data.types)),
        table_2=[row for type_, each in measured.items() for row in _table_2(type_, each)],
        figure_2=[row for type_, each in measured.items() for row in _figure_2(type_, each)],
        costs=[row for type_, each in measured.items() for row in _costs(type_, each)],
        claims=found,
    )


def _table_1(untuned: dict[str, list[Setting]], types: Sequence[str]) -> Iterator[Row]:
    for model, seeds in untuned.items():
        for type_ in (*types, None):
            counts = [count(seed.test.of_type(type_)) for seed in seeds]
            row: Row = {"model": model, "type": type_}
            for ratio in ("precision", "recall", "f1"):
                values = [getattr(each, ratio) for each in counts]
                row[ratio] = None if None in values else percent(mean(values))
            yield row | {"f1_by_seed": [percent(each.f1) for each in counts]}


def _table_2(type_: str, by_method: Methods) -> Iterator[Row]:
    """Give recall by length. As in the paper, each setting is picked by its precision on test."""
    wanted = paper.TABLE_2_PRECISION.get(type_, _USUAL_PRECISION)
    longest = len(paper.TABLE_2_LENGTHS)
    for method, settings in by_method.items():
        setting = settings[nearest_at([count(s.test) for s in settings], wanted / 100)]
        whole = count(setting.test)
        lengths = np.minimum(setting.test.length, longest)
        parts = [count(setting.test.where(lengths == length)) for length in range(1, longest + 1)]
        gold = whole.tp + whole.fn
        yield {
            "type": type_,
            "method": method,
            "wanted": wanted,
            "setting": setting.label,
            **_figures(whole),
            "shares": [percent((part.tp + part.fn) / gold if gold else None) for part in parts],
            "recalls": [percent(part.recall) for part in parts],
        }


def _figure_2(type_: str, by_method: Methods) -> Iterator[Row]:
    """Give the settings that the levels choose on dev, each once, with the highest such level."""
    for method, settings in by_method.items():
        dev = [count(setting.dev) for setting in settings]
        for index, level in {best_f1_at(dev, level): level for level in PAPER_LEVELS}.items():
            if index is not None:
                row = {"type": type_, "method": method, "level": percent(level)}
                yield row | _on_both_splits(settings[index])


def _costs(type_: str, by_method: Methods) -> Iterator[Row]:
    for model, name in paper.FINE_TUNED.items():
        for method in (name, methods.CONDITIONED[model]):
            for setting in by_method[method]:
                yield {"type": type_, "method": method} | _on_both_splits(setting)


def _on_both_splits(setting: Setting) -> Row:
    on_dev = {f"dev_{key}": value for key, value in _figures(count(setting.dev)).items()}
    return {"setting": setting.label, **on_dev, **_figures(count(setting.test))}


def _figures(counts: Counts) -> Row:
    return {"precision": percent(counts.precision), "recall": percent(counts.recall)}
