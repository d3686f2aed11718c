"""Building and running a dictionary of a million names: python -m benchmarks.dictionary"""

import csv
import random
import tempfile
import time
from pathlib import Path

import torch

import hpner
from benchmarks.common import MOST_BYTES, conclude, corpus_path, machine, measured
from hpner.models.settings import Settings
from hpner.text.sentences import Sentence

NAMES = 1_000_000
MOST_SECONDS = 60


def write_names(path: Path, train: list[Sentence]) -> None:
    """Write the corpus's names, and new ones made of their words, so that many nearly match."""
    types = {" ".join(s.name_of(m)): m.type for s in train for m in s.mentions}
    words = sorted({word for name in types for word in name.split()})
    generator = random.Random(0)
    while len(types) < NAMES:
        name = " ".join(generator.choices(words, k=generator.randint(2, 4)))
        types.setdefault(name, generator.choice(["LOC", "ORG", "PER"]))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "type"), *types.items()])


def command(*arguments: str | Path) -> tuple[float, int]:
    """Run hpner in a new process, and give its processor seconds and peak bytes."""
    used = measured("-m", "hpner", *arguments)
    return used.cpu_seconds, used.peak


def tokens_a_second(model: str | Path, sentences: list[Sentence]) -> float:
    tagger = hpner.load(model, "cpu")
    list(tagger.tag_sentences(sentences[:100], Settings()))
    start = time.process_time()
    tokens = sum(len(tagged.tokens) for tagged in tagger.tag_sentences(sentences, Settings()))
    return tokens / (time.process_time() - start)


def main() -> None:
    torch.set_num_threads(1)
    print(f"{machine()}; all in processor seconds")
    corpus = corpus_path("conll2003")
    test = corpus / "eng.testb"
    with tempfile.TemporaryDirectory() as scratch:
        names, folder = Path(scratch, "names.csv"), Path(scratch, "names")
        write_names(names, hpner.read(corpus / "eng.train"))
        seconds, peak = command("dictionary", names, "--out", folder)
        print(f"{NAMES:,} names: built in {seconds:.1f} s and {peak / 1e6:.0f} MB")
        speeds, wholes = [], []
        for model in (folder, Path("crf")):
            speeds.append(tokens_a_second(model, hpner.read(test)))
            whole, held = command("tag", model, test, "--device", "cpu")
            wholes.append(whole)
            figures = f"hpner tag takes {whole:.1f} s and {held / 1e6:.0f} MB"
            print(f"{model.name}: {speeds[-1]:,.0f} tokens a second; {figures}")
    print(f"The dictionary tags {speeds[0] / speeds[1]:.1f} times as fast as crf")
    conclude(
        {
            f"built in under {MOST_SECONDS} s": seconds < MOST_SECONDS,
            f"built in under {MOST_BYTES / 1e9:g} GB": peak < MOST_BYTES,
            "tags no slower than crf": speeds[0] >= speeds[1],
            "and no slower with its start": wholes[0] <= wholes[1],
        }
    )


if __name__ == "__main__":
    main()
