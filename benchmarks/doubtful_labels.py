"""How many of the most doubtful training labels are wrong, when 5% are corrupted at random.

The ranking was chosen with seed 101, on CoNLL-2003 and CoNLL-2002's Dutch. Others are reported.
"""

import os
import tempfile
import time
from collections import Counter
from collections.abc import Sequence

from benchmarks.common import conclude, corpus_path, machine
from benchmarks.corruption import WAYS, Corruption, corrupted
from hpner.corpus.splits import Corpus
from hpner.evaluation.measures.doubtful_gold import Doubt, held_out_doubts
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence
from hpner.training.cross_validation import held_out_mentions
from hpner.training.request import Watcher

SHARE, TOP, SEEDS = 0.05, 500, (0, 1, 2)
LEAST_PRECISION = 0.9


def found_among(doubts: Sequence[Doubt], corruptions: Sequence[Corruption]) -> list[Corruption]:
    """List the corruptions whose tokens some doubt touches. No doubt finds two, nor two one."""
    unfound = list(corruptions)
    found = []
    for doubt in doubts:
        touched = next((each for each in unfound if _touches(doubt, each)), None)
        if touched:
            unfound.remove(touched)
            found.append(touched)
    return found


def _touches(doubt: Doubt, corruption: Corruption) -> bool:
    mentions = filter(None, [corruption.right, corruption.wrong])
    overlaps = (m.first < doubt.first + doubt.length and doubt.first <= m.last for m in mentions)
    return doubt.sentence == corruption.sentence and any(overlaps)


def measure(sentences: Sequence[Sentence], seed: int) -> float:
    """Print one seed's row, and give the share of the top doubts that are corruptions."""
    noisy, corruptions = corrupted(sentences, SHARE, seed)
    start = time.perf_counter()
    doubts = held_out_doubts(MentionTable.of(noisy), held_out_mentions(noisy, Watcher()))
    seconds = time.perf_counter() - start
    found = found_among(doubts[:TOP], corruptions)
    by_way = Counter(each.way for each in found)
    ways = ", ".join(f"{by_way[way]} {way}" for way in WAYS)
    right = {(c.sentence, c.right.first, c.right.last, c.right.type) for c in corruptions}
    mended = sum(
        (d.sentence, d.first, d.first + d.length - 1, d.type) in right for d in doubts[:TOP]
    )
    listed = len(found_among(doubts, corruptions))
    print(
        f"seed {seed}: {len(found) / TOP:.1%} of the top {TOP} are corrupted "
        f"({ways}), and {mended} give the right label; "
        f"all {len(doubts):,} doubts hold {listed:,} of the {len(corruptions):,}; {seconds:.0f} s"
    )
    return len(found) / TOP


def main() -> None:
    print(machine())
    sentences = Corpus.open(corpus_path("conll2003")).split("train")
    with tempfile.TemporaryDirectory() as home:
        os.environ["HPNER_HOME"] = home  # so that no fold comes from a cache
        shares = [measure(sentences, seed) for seed in SEEDS]
    target = f"at least {LEAST_PRECISION:.0%} of the top {TOP} are corrupted, with every seed"
    conclude({target: min(shares) >= LEAST_PRECISION})


if __name__ == "__main__":
    main()
