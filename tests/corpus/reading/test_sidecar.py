from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.sidecar import sidecar_content
from tests.corpus.exports import MENTIONS, TEXT, TRIPLES, lines


def test_options_saved_beside_a_file_apply_unless_others_are_given(read, write):
    content = lines({"text": TEXT, "label": [[0, 4, "FIRST"], TRIPLES[0]]})
    write('{"format": 1, "overlaps": "longest"}', "reading.json")
    assert read(content)[0] == MENTIONS[:1]
    assert read(content, overlaps="shortest")[0] == [("Ilse", "FIRST")]


def test_a_format_and_keys_are_stored_apart_from_the_files_version(read, write):
    write(sidecar_content(ReadOptions(format="gliner", keys="tokens=w")), "reading.json")
    assert read(lines({"w": ["Oslo", "won"], "ner": [[0, 0, "LOC"]]}))[0] == MENTIONS[1:]
