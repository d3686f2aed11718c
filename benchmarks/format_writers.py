"""Writing sentences in each format, for the benchmarks of reading and scoring."""

import csv
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow import parquet
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from hpner.text.records import as_line, as_record
from hpner.text.schemes import iob2_tags
from hpner.text.sentences import Sentence

SENTENCES_OF_A_DOCUMENT = 15

Writer = Callable[[Path, Sequence[Sentence]], None]
Lines = Callable[[Sequence[Sentence]], Iterator[str]]
Record = dict[str, Any]


def with_errors(sentence: Sentence) -> Sentence:
    """Miss some mentions, give some others the type MISC, and score all."""
    kept = [replace(each, score=0.9) for each in sentence.mentions if each.first % 7 != 3]
    mentions = [replace(each, type="MISC") if each.first % 11 == 5 else each for each in kept]
    return replace(sentence, mentions=tuple(mentions))


def columns(sentences: Sequence[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        cells = sentence.tokens, sentence.pos or (), sentence.chunk or (), iob2_tags(sentence)
        yield from map(" ".join, zip(*cells, strict=True))
        yield ""


def doccano(sentences: Sequence[Sentence]) -> Iterator[str]:
    for record in map(as_record, sentences):
        spans = [[span["start"], span["end"], span["label"]] for span in record["spans"]]
        yield json.dumps({"text": record["text"], "label": spans})


def table(row: str, above: str = "", heading: str = "") -> Lines:
    """`row` may use the token's `number`, `token`, `initial`, `tag` and HIPE's `flag`."""

    def lines(sentences: Sequence[Sentence]) -> Iterator[str]:
        yield from filter(None, [heading])
        for sentence in sentences:
            yield from filter(None, [above])
            tagged = zip(sentence.tokens, iob2_tags(sentence), strict=True)
            for number, (token, tag) in enumerate(tagged, start=1):
                flag = "EndOfSentence" if number == len(sentence.tokens) else "_"
                yield row.format(number=number, token=token, initial=token[0], tag=tag, flag=flag)
            yield from [""] * bool(above)

    return lines


def documents(sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    for start in range(0, len(sentences), SENTENCES_OF_A_DOCUMENT):
        yield sentences[start : start + SENTENCES_OF_A_DOCUMENT]


def text_and_spans(sentences: Sequence[Sentence]) -> tuple[str, list[tuple[int, int, str]]]:
    text = ""
    spans = []
    for record in map(as_record, sentences):
        spans += [
            (len(text) + s["start"], len(text) + s["end"], s["label"]) for s in record["spans"]
        ]
        text += f"{record['text']} "
    return text, spans


def pubtator(sentences: Sequence[Sentence]) -> Iterator[str]:
    for number, (text, spans) in enumerate(map(text_and_spans, documents(sentences))):
        yield f"{number}|t|{text}"
        yield from (f"{number}\t{a}\t{b}\t{text[a:b]}\t{type_}" for a, b, type_ in spans)


def bioc(sentences: Sequence[Sentence]) -> Iterator[str]:
    yield "<collection>"
    for text, spans in map(text_and_spans, documents(sentences)):
        yield f"<document><passage><offset>0</offset><text>{escape(text)}</text>"
        for start, end, type_ in spans:
            yield f'<annotation><infon key="type">{type_}</infon>'
            yield f'<location offset="{start}" length="{end - start}"/>'
            yield f"<text>{escape(text[start:end])}</text></annotation>"
        yield "</passage></document>"
    yield "</collection>"


def marked(opening: str, closing: str, bullet: str = "") -> Lines:
    def lines(sentences: Sequence[Sentence]) -> Iterator[str]:
        for sentence in sentences:
            words = [token.strip("<>[]") for token in sentence.tokens]
            for mention in sentence.mentions:
                words[mention.first] = opening.format(mention.type) + words[mention.first]
                words[mention.last] += closing.format(mention.type)
            yield bullet + " ".join(words)

    return lines


def webanno(sentences: Sequence[Sentence]) -> Iterator[str]:
    yield "#FORMAT=WebAnno TSV 3.3"
    yield "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|value"
    start = 0
    for number, sentence in enumerate(sentences, start=1):
        labels = ["_"] * len(sentence.tokens)
        for m in sentence.mentions:
            labels[m.first : m.last + 1] = [f"{m.type}[{start + m.first}]"] * (m.last - m.first + 1)
        yield f"\n#Text={' '.join(sentence.tokens)}"
        for index, (token, label) in enumerate(zip(sentence.tokens, labels, strict=True), start=1):
            yield f"{number}-{index}\t{start}-{start + len(token)}\t{token}\t{label}\t"
            start += len(token) + 1


def ontonotes(sentences: Sequence[Sentence]) -> Iterator[str]:
    yield "#begin document (a); part 000"
    for sentence in sentences:
        marks = ["*"] * len(sentence.tokens)
        for mention in sentence.mentions:
            marks[mention.first] = f"({mention.type}*"
            marks[mention.last] += ")"
        for token, mark in zip(sentence.tokens, marks, strict=True):
            yield f"a 0 0 {token} NN * - - - - {mark} -"
        yield ""


def gliner(sentence: Sentence) -> Record:
    spans = [[mention.first, mention.last, mention.type] for mention in sentence.mentions]
    return {"tokenized_text": sentence.tokens, "ner": spans}


def dygie(sentence: Sentence) -> Record:
    return {"sentences": [sentence.tokens], "ner": [gliner(sentence)["ner"]]}


def spert(sentence: Sentence) -> Record:
    spans = [{"start": m.first, "end": m.last + 1, "type": m.type} for m in sentence.mentions]
    return {"tokens": sentence.tokens, "entities": spans, "relations": []}


def oneie(sentence: Sentence) -> Record:
    return {"tokens": sentence.tokens, "entity_mentions": spert(sentence)["entities"]}


def answer(sentence: Sentence) -> Record:
    strings = [{"text": " ".join(sentence.name_of(m)), "type": m.type} for m in sentence.mentions]
    return {"text": " ".join(sentence.tokens), "entities": strings}


def write_records(record: Callable[[Sentence], Record]) -> Writer:
    return write_lines(lambda sentences: (json.dumps(record(each)) for each in sentences))


def write_lines(lines: Lines) -> Writer:
    def write(path: Path, sentences: Sequence[Sentence]) -> None:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines(sentences))

    return write


def write_csv(path: Path, sentences: Sequence[Sentence]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["sentence_id", "word", "tag"])
        for number, sentence in enumerate(sentences):
            tagged = zip(sentence.tokens, iob2_tags(sentence), strict=True)
            writer.writerows((number, token, tag) for token, tag in tagged)


def write_parquet(path: Path, sentences: Sequence[Sentence]) -> None:
    tokens = [sentence.tokens for sentence in sentences]
    tags = [iob2_tags(sentence) for sentence in sentences]
    parquet.write_table(pyarrow.table({"tokens": tokens, "ner_tags": tags}), path)


def write_shards(path: Path, sentences: Sequence[Sentence]) -> None:
    path.mkdir(exist_ok=True)
    size = len(sentences) // 4 + 1
    for index in range(4):
        part = sentences[index * size : (index + 1) * size]
        write_parquet(path / f"train-{index:05}-of-00004.parquet", part)


def write_docbin(path: Path, sentences: Sequence[Sentence]) -> None:
    vocab = Vocab()
    docs = (Doc(vocab, list(each.tokens), ents=iob2_tags(each)) for each in sentences)
    DocBin(["ENT_IOB", "ENT_TYPE"], docs=docs).to_disk(path)


WRITERS: dict[str, Writer] = {
    "columns": write_lines(columns),
    "columns with no blank lines": write_lines(table("{token} {tag}")),
    "CSV": write_csv,
    "CoNLL-U": write_lines(table("{number}\t{token}\t_\tX\t_\t_\t0\tdep\t_\tNE={tag}", "# a = b")),
    "GermEval": write_lines(table("{number}\t{token}\t{tag}\tO", "#\tweb\t[2010-01-02]")),
    "KLUE": write_lines(table("{initial}\t{tag}", "## a")),
    "HIPE": write_lines(table("{token}\t{tag}\t{flag}", heading="TOKEN\tNE-COARSE-LIT\tMISC")),
    "n-best": write_lines(table("{token} {tag} O", "# 0.9 0.1")),
    "OntoNotes": write_lines(ontonotes),
    "WebAnno": write_lines(webanno),
    "Prodigy": write_lines(lambda sentences: map(as_line, sentences)),
    "Parquet": write_parquet,
    "Parquet in shards": write_shards,
    "DocBin": write_docbin,
    "GLiNER": write_records(gliner),
    "SpERT": write_records(spert),
    "DyGIE": write_records(dygie),
    "OneIE": write_records(oneie),
    "doccano": write_lines(doccano),
    "answers": write_records(answer),
    "PubTator": write_lines(pubtator),
    "BioC": write_lines(bioc),
    "MUC": write_lines(marked('<ENAMEX TYPE="{}">', "</ENAMEX>")),
    "Markdown": write_lines(marked("[", "]({})", "- ")),
}
