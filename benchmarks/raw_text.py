"""Whether models and promises hold on text as people type it: python -m benchmarks.raw_text

The text is typed by this file's own rules, and not by those with which `tune` rebuilds it.
"""

import re
import tempfile
import textwrap
import time
from collections.abc import Callable, Sequence
from itertools import groupby, product
from pathlib import Path

import spacy

import hpner
from benchmarks.common import conclude, corpus_path, machine, measured
from hpner.evaluation.measures.counts import Counts
from hpner.models.tagger import Tagger
from hpner.text.sentences import Sentence
from hpner.text.splitting.splitter import Splitter

PROMISED = {"ORG": 0.92, "PER": 0.96, "LOC": 0.94}
MOST_RECALL_LOST, MOST_F1_LOST, MOST_BYTES, LEAST_SPEED_UP = 0.03, 0.02, 10**9, 2
LAYOUTS: dict[str, Callable[[list[str]], str]] = {
    "a sentence a line": "\n".join,
    "a paragraph each": "\n\n".join,
    "wrapped paragraphs": lambda lines: "\n\n".join(
        textwrap.fill(line, 72, break_long_words=False, break_on_hyphens=False) for line in lines
    ),
    "run together": " ".join,
}
HELD_TO_THE_PROMISE = ("a sentence a line", "a paragraph each")
# Each with the column of its tags, and what parts its words.
LANGUAGES = {"germeval2014": ("germ.test.iob2", 2, " "), "resume-zh": ("test.char.bmes", None, "")}

Span = tuple[int, int, int, str]


def as_typed(sentence: Sentence, space: str = " ") -> str:
    text = space.join(sentence.tokens)
    text = re.sub(r'" (.*?) "', r'"\1"', text)
    text = re.sub(r" (?=[.,;:!?%)\]“]|(?i:n't|'(?:s|re|ve|ll|d|m)?)(?!\S))", "", text)
    return re.sub(r"(?<=[(\[$„]) ", "", text)


def by_document(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    return [list(group) for _, group in groupby(sentences, key=lambda s: s.document)]


def gold_spans(number: int, document: Sequence[Sentence], text: str) -> set[Span]:
    spans = set()
    end = 0
    for sentence in document:
        places = []
        for token in sentence.tokens:
            start = text.index(token, end)
            end = start + len(token)
            places.append((start, end))
        spans |= {
            (number, places[m.first][0], places[m.last][1], m.type) for m in sentence.mentions
        }
    return spans


def on_text(
    tagger: Tagger, documents: Sequence[Sequence[Sentence]], texts: Sequence[str]
) -> dict[str, Counts]:
    """Score by characters, for each type and for "all"."""
    gold: set[Span] = set()
    found: set[Span] = set()
    for number, record in enumerate(tagger.tag(texts)):
        gold |= gold_spans(number, documents[number], texts[number])
        found |= {(number, span["start"], span["end"], span["label"]) for span in record["spans"]}
    parts = found & gold, found - gold, gold - found
    return {
        type_: Counts(*(sum(type_ in (span[3], "all") for span in part) for part in parts))
        for type_ in (*tagger.types, "all")
    }


def promises(scratch: Path) -> dict[str, bool]:
    path = corpus_path("conll2003") / "eng.testb"
    hpner.tune("distilled", path, PROMISED, out=scratch / "export", device="cpu")
    tagger, gold = hpner.load(scratch / "export", "cpu"), hpner.read(path)
    on_tokens = hpner.score(gold, tagger.tag(gold))["by_type"]
    for type_ in PROMISED:
        print("tokens, {}: {precision:.1%} / {recall:.1%}".format(type_, **on_tokens[type_]))
    documents = by_document(gold)
    targets = {}
    for name, layout in LAYOUTS.items():
        texts = [layout([*map(as_typed, document)]) for document in documents]
        counts = on_text(tagger, documents, texts)
        for type_, wanted in PROMISED.items():
            precision, recall = counts[type_].precision or 0, counts[type_].recall or 0
            print(f"{name}, {type_}: {precision:.1%} / {recall:.1%}", flush=True)
            if name in HELD_TO_THE_PROMISE:
                targets[f"{name}, {type_}: precision {wanted}"] = precision >= wanted
                lost = on_tokens[type_]["recall"] - recall
                targets[f"{name}, {type_}: recall within 3 points"] = lost <= MOST_RECALL_LOST
    return targets


def languages() -> dict[str, bool]:
    targets = {}
    for (name, (test, column, space)), model in product(
        LANGUAGES.items(), ("feature-crf", "semi-crf")
    ):
        folder = corpus_path(name)
        epochs = 4 if model == "semi-crf" else None
        tagger = hpner.train(folder, model, epochs=epochs, device="cpu", tag_column=column)
        gold = hpner.read(folder / test, tag_column=column)
        on_columns = hpner.score(gold, tagger.tag(gold))["overall"]
        print("{}, {}, columns: P {precision:.2%}, F1 {f1:.2%}".format(name, model, **on_columns))
        paragraphs = [gold[start : start + 10] for start in range(0, len(gold), 10)]
        for layout, gap in {"a sentence a line": "\n", "run together": space}.items():
            texts = [gap.join(as_typed(s, space) for s in paragraph) for paragraph in paragraphs]
            counts = on_text(tagger, paragraphs, texts)["all"]
            print(f"{name}, {model}, {layout}: P {counts.precision:.2%}, F1 {counts.f1:.2%}")
            lost = on_columns["f1"] - (counts.f1 or 0)
            targets[f"{name}, {model}, {layout}: within 2 F1"] = lost <= MOST_F1_LOST
    return targets


def lists_of_names(scratch: Path) -> dict[str, bool]:
    syllables = ["ka", "lo", "ven", "mir", "tas", "or", "del", "quin", "bra", "sul", "ne", "hol"]
    words = ["".join(parts).title() for parts in product(syllables, repeat=3)]
    names = [f"{first} {last}" for first, last in product(words, words[:40])]
    targets = {}
    for layout, gap in {"a name a line": "\n", "on one line": " "}.items():
        (path := scratch / "names.txt").write_text(gap.join(names), "utf-8")
        use = measured("-m", "hpner", "tag", "distilled", path, "--text", "--device", "cpu")
        size = path.stat().st_size / 10**6
        print(f"{size:.1f} MB of names, {layout}: {use.seconds:.1f} s, {use.peak / 10**9:.2f} GB")
        targets[f"names, {layout}: under 1 GB"] = use.peak < MOST_BYTES
    return targets


def speed() -> dict[str, bool]:
    documents = by_document(hpner.read(corpus_path("conll2003") / "eng.train"))
    texts = ["\n".join(map(as_typed, document)) for document in documents]
    peer, splitter = spacy.blank("en"), Splitter()
    peer.add_pipe("sentencizer")

    def with_spacy(text: str) -> object:
        return [[(token.text, token.idx) for token in each] for each in peer(text).sents]

    seconds = []
    for split in (lambda text: list(splitter.split(text)), with_spacy):
        start = time.process_time()
        for text in texts:
            split(text)
        seconds.append(time.process_time() - start)
    ours, theirs = seconds
    print(f"splitting CoNLL-2003 train: {ours:.2f} s, and spaCy {theirs:.2f} s")
    return {"splitting: twice as fast as spaCy": theirs >= LEAST_SPEED_UP * ours}


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        targets = promises(Path(scratch)) | lists_of_names(Path(scratch))
    conclude(targets | speed() | languages())


if __name__ == "__main__":
    main()
