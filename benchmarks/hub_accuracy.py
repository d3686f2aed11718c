"""dslim/bert-base-NER on CoNLL-2003 test: python -m benchmarks.hub_accuracy"""

import time

import hpner
from benchmarks.common import conclude, corpus_path, machine

PUBLISHED_F1, TOLERANCE = 91.3, 0.2


def main() -> None:
    gold, tagger = (
        hpner.read(corpus_path("conll2003") / "eng.testb"),
        hpner.load("dslim/bert-base-NER"),
    )
    start = time.perf_counter()
    f1 = 100 * hpner.score(gold, tagger.tag(gold))["overall"]["f1"]
    print(f"{machine()}: F1 {f1:.2f} in {time.perf_counter() - start:.0f} s")
    conclude({f"F1 {PUBLISHED_F1} ± {TOLERANCE}": abs(f1 - PUBLISHED_F1) <= TOLERANCE})


if __name__ == "__main__":
    main()
