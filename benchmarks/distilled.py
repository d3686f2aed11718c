"""`distilled` beside dslim/bert-base-NER, on CoNLL-2003 test: python -m benchmarks.distilled"""

import time
from dataclasses import replace

import torch

import hpner
from benchmarks.common import conclude, corpus_path, machine, measured

PEER, PUBLISHED_F1, TOLERANCE = "dslim/bert-base-NER", 91.3, 0.2
LEAST_SPEED_UP, MOST_BYTES, MOST_LOST_BY_CASE = 25, 10**9, 5


def main() -> None:
    torch.set_num_threads(1)
    print(machine())
    path, seconds, f1s = corpus_path("conll2003") / "eng.testb", {}, {}
    gold = hpner.read(path)
    for name in ("distilled", PEER):
        tagger = hpner.load(name, "cpu")
        tagger.tag([["Oslo", "won"]])
        start = time.perf_counter()
        tagged = tagger.tag(gold)
        seconds[name] = time.perf_counter() - start
        f1s[name] = 100 * hpner.score(gold, tagged)["overall"]["f1"]
        print(f"{name}: F1 {f1s[name]:.2f} in {seconds[name]:.1f} s", flush=True)
    lost = {}
    for recase in (str.lower, str.upper):
        recased = [replace(s, tokens=tuple(map(recase, s.tokens)), source=None) for s in gold]
        tagged = hpner.load("distilled", "cpu").tag(recased)
        f1 = 100 * hpner.score(recased, tagged)["overall"]["f1"]
        print(f"distilled, in {recase.__name__} case: F1 {f1:.2f}")
        lost[recase] = f1s["distilled"] - f1
    speed_up = seconds[PEER] / seconds["distilled"]
    peak = measured("-m", "hpner", "tag", "distilled", path, "--device", "cpu").peak
    print(f"distilled is {speed_up:.0f} times as fast, and `hpner tag` takes {peak / 10**9:.2f} GB")
    conclude(
        {
            f"{LEAST_SPEED_UP} times as fast": speed_up >= LEAST_SPEED_UP,
            f"loses at most {MOST_LOST_BY_CASE} by case": max(lost.values()) <= MOST_LOST_BY_CASE,
            "under 1 GB": peak < MOST_BYTES,
            f"{PEER}: F1 {PUBLISHED_F1} ± {TOLERANCE}": abs(f1s[PEER] - PUBLISHED_F1) <= TOLERANCE,
        }
    )


if __name__ == "__main__":
    main()
