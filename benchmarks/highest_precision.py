"""How often an offered precision is missed: python -m benchmarks.highest_precision

A lower precision is offered when one cannot be promised, and Export opens on that offer in place of
its default. The tuning text then chooses the precision as well as the threshold. The draws are
those of benchmarks.coverage.
"""

from collections import Counter

from benchmarks.common import conclude
from benchmarks.coverage import DRAWS, RISK, Pool
from hpner.evaluation.promises.thresholds import Promiser

DOCUMENTS = (15, 30, 100, 223)
TYPES = ("ORG", "PER", "LOC", "MISC")
DEFAULT = 0.95


def misses(pool: Pool, size: int) -> Counter[tuple[str, str]]:
    """Count the draws whose promise is false of the whole pool, by type and by rule."""
    found: Counter[tuple[str, str]] = Counter()
    for seed in range(DRAWS):
        forms, sample = pool.draw(size, seed, marked=True)
        for type_ in TYPES:
            of_type = [form.of_type(type_) for form in forms]
            promiser = Promiser(of_type, sample, RISK)
            offer = promiser.offer() or 0
            precisions = {
                "the offer": offer,
                "the opening": offer if promiser.threshold(DEFAULT) is None else DEFAULT,
            }
            for rule, wanted in precisions.items():
                is_missed, _ = pool.judged(type_, promiser.threshold(wanted), wanted)
                found[type_, rule] += is_missed
    return found


def main() -> None:
    pool = Pool()
    targets = {}
    for size in DOCUMENTS:
        for (type_, rule), number in misses(pool, size).items():
            name = f"{size} documents, {type_}, {rule}"
            print(f"{name}: misses {number / DRAWS:.1%}", flush=True)
            targets[f"{name}: misses 10% at most"] = number <= RISK * DRAWS
    conclude(targets)


if __name__ == "__main__":
    main()
