from hpner.corpus.reading.options import ReadOptions
from hpner.figures import corpus_summary
from hpner.workspace import uploads


def test_the_summary_counts_repairs_lengths_and_shared_sentences(write):
    texts = {"train": "a B-X\nb I-X\n\nc B-Y\n\nd O\n", "test": "c I-Y\n\nd O\n\ne B-X\n"}
    read = {name: uploads.read(write(text, name), ReadOptions()) for name, text in texts.items()}
    assert corpus_summary.sizes(read).values.tolist() == [
        ["train", None, 3, 4, 2, 2, 0],
        ["test", None, 3, 3, 1, 2, 1],
    ]
    assert corpus_summary.mentions(read).values.tolist() == [
        ["X", 1, 1, 1, 1, 0, 0, 0],
        ["Y", 1, 1, 2, 0, 0, 0, 0],
    ]
    assert corpus_summary.shared(read).values.tolist() == [["test", "train", 2, 1, "c"]]


def test_the_last_length_counts_every_longer_mention(write):
    text = "\n".join("a B-X\n" + "b I-X\n" * (length - 1) for length in (4, 5, 9))
    table = corpus_summary.mentions({"test": uploads.read(write(text), ReadOptions())})
    assert table[["Length 4", "Length 5+"]].values.tolist() == [[1, 2]]
