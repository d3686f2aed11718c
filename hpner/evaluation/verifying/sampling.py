"""Tagging a collection, and drawing a uniform sample of each type's mentions or names."""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hpner.evaluation.promises.candidates import every_candidate, spaced_candidates
from hpner.evaluation.verifying.review import Aim, Item, Plan, Review, Thresholds
from hpner.evaluation.verifying.texts import Texts
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.system.errors import encodable
from hpner.text.rows import Row, row_of
from hpner.text.splitting.splitter import Splitter

_CONTEXT_CHARACTERS, _EXAMPLE_CHARACTERS = 240, 80  # on each side of a mention
_CUT_FIRST_WORD, _CUT_LAST_WORD = re.compile(r"^\S{1,20}(?=\s)"), re.compile(r"(?<=\s)\S{1,20}\Z")

Advance = Callable[[float], object]  # hears the share of the text that is tagged


@dataclass(frozen=True)
class Found:
    """All of a tagger's mentions in a collection.

    In a review per name, `examples` has each name's best-scored mention in its context, under the
    number of its row.
    """

    rows: list[Row]
    examples: dict[int, str]


@dataclass(frozen=True, eq=False)
class Tagged:
    """A collection's mentions, with the place of each one's document among the texts."""

    tagger: Tagger
    settings: Settings
    texts: Texts
    rows: list[Row]
    places: list[int]

    def around(self, index: int, characters: int) -> tuple[str, str]:
        """Give the text before and after a mention, with … where its document goes on."""
        row, text = self.rows[index], self.texts.contents[self.places[index]]
        first = max(0, row.start - characters)
        before, after = text[first : row.start], text[row.end : row.end + characters]
        if first:
            before = "…" + _CUT_FIRST_WORD.sub("", before)
        if row.end + characters < len(text):
            after = _CUT_LAST_WORD.sub("", after) + "…"
        return before, after


def tag(tagger: Tagger, settings: Settings, texts: Texts, advance: Advance | None = None) -> Tagged:
    """Tag a collection just as `hpner tag` does."""
    place_of = {document: place for place, document in enumerate(texts.documents)}
    starts = np.cumsum([0, *map(len, texts.contents)]).tolist()
    rows, places = [], []
    percent_told = -1
    for document, sentence in tagger.tag_documents(texts.documents, settings):
        place = place_of[document]
        for mention in sentence.mentions:
            rows.append(row_of(document.name, sentence, mention, promised=False))
            places.append(place)
        characters = starts[place] + (sentence.text_and_offsets().start or 0)
        percent = 100 * characters // starts[-1]
        if advance and percent > percent_told:
            advance(percent / 100)
            percent_told = percent
    return Tagged(tagger, settings, texts, rows, places)


def draw(tagged: Tagged, aim: Aim, seed: int) -> tuple[Review, Found]:
    """Draw the sample. With one seed, a larger sample begins with a smaller one."""
    items: list[Item] = []
    thresholds = {}
    examples = {}
    for type_ in aim.precisions:
        units = _units(tagged, type_, aim)
        generator = np.random.default_rng([seed, zlib.crc32(type_.encode())])
        drawn = generator.permutation(len(units))[: aim.marks]
        items += (_item(tagged, units[each]) for each in drawn)
        scores = [tagged.rows[index].score or 0.0 for index in units]
        thresholds[type_] = thresholds_among(scores, aim.marks)
        if aim.per == "name":
            examples.update({index: _example(tagged, index) for index in units})

    tagger, collection = tagged.tagger, tagged.texts.collection
    identity = tagger.model.identity
    plan = Plan(identity, tagged.settings, splitter_of(tagger), collection, aim, seed, thresholds)
    total = sum(each.total for each in thresholds.values())
    review = Review(tagger.name, collection.name, total, tuple(items), plan=plan)
    return review.with_marks(()), Found(tagged.rows, examples)


def thresholds_among(scores: Sequence[float], marks: int) -> Thresholds:
    """Choose the candidates. Where everything is marked, trying every one costs nothing."""
    falling = np.sort(np.array(scores, dtype=np.float64))[::-1]
    candidates = every_candidate(falling) if marks >= len(scores) else spaced_candidates(falling)
    values = (candidates.threshold(index) for index in range(len(candidates.kept)))
    return Thresholds(tuple(values), tuple(candidates.kept.tolist()))


def splitter_of(tagger: Tagger) -> Splitter | None:
    """Give the splitter to store. A model's own tokenizer is saved with that model."""
    return tagger.splitter if type(tagger.splitter) is Splitter else None


def name_in(row: Row) -> str:
    """Give a mention's name, which is the same wherever a line breaks in it."""
    return one_line(row.text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def spaced(text: str) -> str:
    """Put a part of a text on one line, with ¶ for an empty line. A space at either end stays."""
    return re.sub(r"\s+", lambda gap: " ¶ " if gap[0].count("\n") > 1 else " ", text)


def _units(tagged: Tagged, type_: str, aim: Aim) -> list[int]:
    """List the rows to draw from: a type's mentions, or the best-scored one of each name."""
    rows = tagged.rows
    units = [index for index, row in enumerate(rows) if row.type == type_]
    if aim.per == "name":
        best: dict[str, int] = {}
        for index in sorted(units, key=lambda index: -(rows[index].score or 0)):
            best.setdefault(name_in(rows[index]), index)
        units = sorted(best.values())
    # By their documents' content, so that files in another order give no other sample.
    return sorted(units, key=lambda index: tagged.texts.digests[tagged.places[index]])


def _item(tagged: Tagged, index: int) -> Item:
    row = tagged.rows[index]
    before, after = tagged.around(index, _CONTEXT_CHARACTERS)
    document = encodable(str(row.document))
    return Item(before, row.text, after, row.type, row.score, document, row.start)


def _example(tagged: Tagged, index: int) -> str:
    before, after = tagged.around(index, _EXAMPLE_CHARACTERS)
    return spaced(before + tagged.rows[index].text + after).strip()
