"""The shipped models on CoNLL-2003 test: python -m benchmarks.accuracy"""

from typing import Any

import hpner
from benchmarks.common import conclude, corpus_path
from hpner.corpus.splits import Corpus
from hpner.networks.config import PAPERS_MODELS

LEAST_F1, LEAST_GAIN, LEAST_RECALL = 0.875, 0.04, 0.6
WARY = {"cost": {"ORG": 5}, "other_cost": 0.01}
MOVES: dict[str, dict[str, Any]] = {"crf": {"threshold": 0.9}, "ssvm": WARY, "semi-ssvm": WARY}


def main() -> None:
    test, targets = Corpus.open(corpus_path("conll2003")).split("test"), {}
    for model in PAPERS_MODELS:
        tagger = hpner.load(model)
        neutral = hpner.score(test, tagger.tag(test))
        before = neutral["by_type"]["ORG"]
        after = hpner.score(test, tagger.tag(test, **MOVES[model]))["by_type"]["ORG"]
        by_type = ", ".join(f"{t} {m['f1']:.2%}" for t, m in neutral["by_type"].items())
        print(f"{model}: F1 {neutral['overall']['f1']:.2%} ({by_type})")
        for name, org in (("neutral", before), (MOVES[model], after)):
            print(f"  ORG at {name}: precision {org['precision']:.2%}, recall {org['recall']:.2%}")
        targets[f"{model}: F1 of {LEAST_F1:.1%}"] = neutral["overall"]["f1"] >= LEAST_F1
        targets[f"{model}: 4 points of ORG precision, with recall over {LEAST_RECALL:.0%}"] = (
            after["precision"] - before["precision"] >= LEAST_GAIN
            and after["recall"] > LEAST_RECALL
        )
    conclude(targets)


if __name__ == "__main__":
    main()
