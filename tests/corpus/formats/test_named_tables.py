"""The named formats that have a token on each row."""

import csv
import io
import re

import pytest

import hpner
from hpner.corpus.files import read_file
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.system.errors import InputError
from hpner.training.runs import Data
from hpner.workspace import adding


def conllu(*words):
    """Each word is its id, its form and its MISC."""
    rows = (f"{id_}\t{form}\t_\tX\t_\t_\t0\tdep\t_\t{misc}\n" for id_, form, misc in words)
    return "# newdoc\n# text = a, b\n" + "".join(rows) + "\n"


def test_conllu_leaves_out_ranges_and_empty_nodes_and_gives_a_ranges_tag_to_its_words(write):
    words = [(1, "Banque", "ner=B-ORG"), ("2-3", "du", "ner=E-ORG"), (2, "de", "_"), (3, "le", "_")]
    words += [("3.1", "est", "_"), (4, "#", "SpaceAfter=No")]
    first, second = read_file(write(conllu(*words) * 2))
    assert (first.tokens, first.pos) == (("Banque", "de", "le", "#"), ("X",) * 4)
    assert [(m.first, m.last, m.type) for m in first.mentions] == [(0, 2, "ORG")]
    assert (first.document, second.document) == (0, 1)


def test_conllu_with_two_keys_of_tags_needs_one_named(read):
    content = conllu((1, "Oslo", "NE=B-LOC|fine=B-CITY"), (2, "won", "NE=O|fine=O"))
    with pytest.raises(InputError, match=r":3: NE and fine each hold tags.*--keys tags=NE"):
        read(content, "a.conllu")
    assert read(content, "a.conllu", keys="tags=fine")[0] == [("Oslo", "CITY")]
    with pytest.raises(InputError, match="no key of its MISC, holds tags"):
        read(conllu((1, "Oslo", "SpaceAfter=No")), "a.conllu")


def test_conllu_plus_names_its_own_columns(read):
    content = "# global.columns = FORM NE PRED\n#\tO\t_\nOslo\tB-LOC\t_\nwon\t*\tB-X\n"
    assert read(content, "a.conllup")[0] == [("Oslo", "LOC")]
    assert read(content, "a.conllup", "predictions")[0] == [("won", "X")]


NESTED = "Velm\tB-ORG\tB-LOC\nBank\tI-ORG\tO\nwuchs\tO\tO\n\n"
GERMEVAL = "#\thttp://example.org\t[2010-01-02]\n1\tVelm\tB-ORG\tB-LOC\n2\tBank\tI-ORG\tO\n\n"


@pytest.mark.parametrize("content", [NESTED * 10, GERMEVAL * 10], ids=["bare", "numbered"])
def test_a_column_of_nested_tags_is_kept_or_left_out_as_asked(read, write, content):
    outer, inner = ("Velm Bank", "ORG"), ("Velm", "LOC")
    assert read(content, "a.tsv", overlaps="keep")[0] == [inner, outer] * 10
    assert read(content, "a.tsv", overlaps="longest")[0] == [outer] * 10
    file = write(content)
    assert hpner.score(file, file, overlaps="keep")["overall"]["tp"] == 20
    with pytest.raises(InputError, match="--overlaps keep"):  # and not scored as conlleval's
        hpner.score(file, file)
    with pytest.raises(InputError, match=r"training needs flat mentions.*--overlaps longest"):
        Data.of(Corpus.open(file, ReadOptions(overlaps="keep")))
    assert Data.of(Corpus.open(file, ReadOptions(overlaps="longest"))).types == ("ORG",)


def test_a_split_copy_keeps_the_nested_mentions_that_its_corpus_keeps(write):
    adding.add_corpus("nested", {"test": write(NESTED * 10)}, ReadOptions(overlaps="keep"))
    copy = Corpus.open(adding.corpus_folder(adding.add_split_copy("nested")))
    assert sum(len(s.mentions) for split in copy.files for s in copy.split(split)) == 20


def test_predictions_beside_their_gold_are_never_taken_for_nested_mentions(write):
    file = write("Velm B-ORG B-ORG\nBank I-ORG I-ORG\nOslo B-LOC B-PER\nwon O O\n\n" * 20)
    assert hpner.score(file, file, overlaps="keep")["overall"]["f1"] == 0.5
    file = write("Velm B-ORG B-company\nwon O O\n\n" * 20)
    assert hpner.score(file, file, overlaps="keep")["overall"]["tp"] == 0


def test_germeval_has_its_published_outer_and_nested_mentions(corpora):
    if not (corpora / "germeval2014").is_dir():
        pytest.skip("germeval2014 is not in HPNER_CORPORA")

    def counts(split, **options):
        sentences = Corpus.open(corpora / "germeval2014", ReadOptions(**options)).split(split)
        return len(sentences), sum(len(sentence.mentions) for sentence in sentences)

    published = {"train": (24_000, 29_078, 2_467), "dev": (2_200, 2_674, 212)}
    published["test"] = 5_100, 6_178, 515
    for split, (sentences, outer, nested) in published.items():
        assert counts(split, tag_column=2) == (sentences, outer)
        assert counts(split, tag_column=3) == (sentences, nested)
    assert counts("dev", overlaps="keep") == (2_200, 2_674 + 212)


def test_klue_has_rows_for_spaces_which_are_no_tokens(read):
    content = "## title\n## 1\t<김 윤:PS> 왔다\n김\tB-PS\n \tI-PS\n윤\tI-PS\n \tO\n#\tO\n\n"
    mentions, said = read(content, "a.tsv")
    assert mentions == [("김 윤", "PS")] and "space or empty, left out: 2" in said


def hipe(*rows):
    heading = "TOKEN\tNE-COARSE-LIT\tNE-NESTED\tMISC\n# hipe2022:document_id = a\n"
    return heading + "".join(row.replace(" ", "\t") + "\n" for row in rows)


def test_hipe_ends_no_sentence_inside_a_mention_and_predictions_follow_the_gold(read, write):
    rows = ["St B-loc _ _", ". I-loc _ EndOfSentence", "Velm I-loc B-pers EndOfSentence", "a O _ _"]
    gold = write(hipe(*rows))
    assert [s.tokens for s in read_file(gold)] == [("St", ".", "Velm"), ("a",)]
    assert "nested mentions, left out" in read(hipe(*rows), "a.tsv")[1]
    assert len(read(hipe(*rows), "a.tsv", overlaps="keep")[0]) == 2
    untagged = write(hipe(*rows).replace("B-loc", "O").replace("I-loc", "O"), "b.tsv")
    assert hpner.score(gold, untagged)["overall"]["fn"] == 1


WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=webanno.custom.Name|kind|link


#Text=🎉 Velm Bank's
1-1\t0-2\t🎉\tX\t_\t_\t
1-2\t3-7\tVelm\tX\tORG[1]|MY\\_LOC[2]\t*[1]|*[2]\t
1-3\t8-14\tBank's\tX\t_\t_\t
1-3.1\t8-12\tBank\t_\tORG[1]\t*[1]\t

#Text=Oslo
2-1\t15-19\tOslo\tX\tLOC\t*\t
"""


def test_webanno_has_stacked_labels_parts_of_tokens_and_layers_of_its_own(read, write):
    with pytest.raises(InputError, match=r"Name\.kind and Name\.link could hold the types"):
        read(WEBANNO, "a.tsv")
    options = ReadOptions(keys="type=kind", overlaps="keep")
    sentences = read_file(write(WEBANNO * 2), options)
    assert [(s.line, s.document) for s in sentences] == [(7, 0), (13, 0), (20, 1), (26, 1)]
    assert sentences[0].tokens == ("🎉", "Velm", "Bank", "'s")
    found = [(m.first, m.last, m.type) for s in sentences[:2] for m in s.mentions]
    assert found == [(1, 1, "MY_LOC"), (1, 2, "ORG"), (0, 0, "LOC")]


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize(
    "content",
    [GERMEVAL * 2, hipe("Velm B-org _ EndOfSentence", "a O _ _"), conllu((1, "Velm", "NE=B-X"))],
    ids=["GermEval", "HIPE", "CoNLL-U"],
)
def test_a_format_of_tabs_reads_alike_once_it_is_saved_as_csv(write, content, separator):
    saved = io.StringIO()
    rows = (line.split("\t") if line else [] for line in content.splitlines())
    csv.writer(saved, delimiter=separator).writerows(rows)
    files = write(content), write(saved.getvalue(), "a.csv")
    original, copy = (read_file(file, ReadOptions(overlaps="keep")) for file in files)
    assert copy == original


@pytest.mark.parametrize("rewritten", [1, 20], ids=["one", "all"])
@pytest.mark.parametrize(
    "content",
    [GERMEVAL * 10, conllu((1, "Velm", "NE=B-X"), (2, "won", "_")) * 10],
    ids=["GermEval", "CoNLL-U"],
)
def test_a_words_number_that_was_saved_as_a_decimal_is_no_empty_node(write, content, rewritten):
    saved = re.sub(r"(?m)^(\d)\t", r"\1.0\t", content, count=rewritten)
    files = write(content), write(saved, "a.tsv")
    original, copy = (read_file(file, ReadOptions(overlaps="keep")) for file in files)
    assert copy == original


def test_a_long_file_with_no_empty_rows_is_cut_at_full_stops_outside_mentions(read, write):
    rows = "St B-LOC\n. I-LOC\nVelm I-LOC\nwon O\n. O\n" * 2_100
    mentions, said = read(rows, "a.conll")
    assert mentions == [("St . Velm", "LOC")] * 2_100 and "end at full stops" in said
    untagged = write(rows.replace("B-LOC", "O").replace("I-LOC", "O"), "b.conll")
    assert hpner.score(write(rows), untagged)["overall"]["fn"] == 2_100
    assert max(len(s.tokens) for s in read_file(write("a O\n" * 10_001))) == 250


def test_columns_are_named_by_heading_or_number_and_a_format_is_forced(read, write):
    content = "Satz;Klasse;Wort\n1;B-LOC;Oslo\n1;O;won\n2;O;So\n"
    keys = {"tokens": "wort", "tags": "Klasse", "sentence": "Satz"}
    assert [s.tokens for s in hpner.read(write(content), keys=keys)] == [("Oslo", "won"), ("So",)]
    assert read("B-LOC x Oslo\nO x won\nO y it\n", "a", keys="tokens=3,tags=1")[0] == [
        ("Oslo", "LOC")
    ]
    assert read("Oslo B-LOC\n", "a.json", format="columns")[0] == [("Oslo", "LOC")]
    with pytest.raises(InputError, match="--keys names 'Tag', which is not here"):
        read(content, "a.csv", keys="tokens=Wort,tags=Tag")
    with pytest.raises(InputError, match=r"--format takes one of answers, .*not 'conl'"):
        read(content, format="conl")


def test_a_title_is_left_out_above_a_named_format_and_refused_above_bare_columns(read):
    for content in (GERMEVAL, '{"tokens": ["Velm", "Bank"], "ner_tags": ["B-ORG", "I-ORG"]}'):
        mentions, said = read(f"My export, March\n\n{content}", "a", overlaps="longest")
        assert mentions == [("Velm Bank", "ORG")] and "above the data, left out: 1" in said
    for title in ("My export", "My export of March", "Export"):
        with pytest.raises(InputError, match=r":1: .*if it is a title"):
            read(f"{title}\n\nOslo B-LOC\nwon O\n", "a")
    with pytest.raises(InputError, match=r":5: the data are in a Markdown fence"):
        read("```\nOslo B-LOC\n```\n\nAnything else?\n", "a")
