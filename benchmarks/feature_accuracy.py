"""`feature-crf` with defaults, from the command line: python -m benchmarks.feature_accuracy"""

import tempfile

import hpner
from benchmarks.common import MOST_BYTES, conclude, corpus_path, machine, measured_training
from hpner.corpus.splits import Corpus

LEAST_F1 = {"conll2002-nl": 0.80, "conll2002-es": 0.80, "jnlpba": 0.68}
MOST_SECONDS = 60
_OTHER_TESTS = {"jnlpba": ["Genia4EReval2.iob2"]}  # the same text, in the shared task's own tokens


def main() -> None:
    print(machine())
    targets = {}
    for name, least in LEAST_F1.items():
        path = corpus_path(name)
        with tempfile.TemporaryDirectory() as out:
            seconds, peak = measured_training(path, "--model", "feature-crf", "--out", out)
            tagger = hpner.load(out, "cpu")
        print(f"{name}: {seconds:.1f} s, {peak / 10**9:.2f} GB", flush=True)
        targets[f"{name}: a minute and 2 GB"] = seconds <= MOST_SECONDS and peak < MOST_BYTES
        for test in (
            Corpus.open(path).files["test"],
            *(path / f for f in _OTHER_TESTS.get(name, ())),
        ):
            gold = hpner.read(test)
            f1 = hpner.score(gold, tagger.tag(gold))["overall"]["f1"]
            print(f"{name}/{test.name}: F1 {100 * f1:.2f}", flush=True)
            targets[f"{name}/{test.name}: F1 {100 * least:g}"] = f1 >= least
    conclude(targets)


if __name__ == "__main__":
    main()
