"""A splitter, a model and an operating point: what is measured, and what is deployed."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hpner.decoding.costs import Costs
from hpner.models import exports, folders
from hpner.models.model import Abilities, Loading, Model
from hpner.models.point import AnyPoint, Point
from hpner.models.settings import Settings, applicable, checked_settings, costs_for
from hpner.system import locations
from hpner.system.errors import InputError, in_words
from hpner.text.documents import Document, GivenText, GivenTexts, as_sentence, documents_of
from hpner.text.passages import alone, chunks
from hpner.text.records import as_record
from hpner.text.rows import Row, as_frame, row_of
from hpner.text.seen import hashes
from hpner.text.sentences import Sentence
from hpner.text.splitting.raw import raw_texts, resplit, split_raw_text, whole_text
from hpner.text.splitting.regrouping import regrouped
from hpner.text.splitting.splitter import Splitter

if TYPE_CHECKING:
    import pandas as pd

CANNOT_TAG = "it holds predictions, so it has mentions only for the text that they are for"


@dataclass(frozen=True)
class Tagger:
    """Any model at work on text. An export has a `point`, whose settings it applies unasked."""

    name: str = field(compare=False)
    model: Model
    point: AnyPoint | None = field(default=None, hash=False)

    @property
    def abilities(self) -> Abilities:
        return self.model.abilities

    @property
    def types(self) -> tuple[str, ...]:
        return self.abilities.types

    @property
    def known_splitter(self) -> Splitter | None:
        """The splitter with which an export's promise was measured, or else the model's."""
        return (self.point and self.point.splitter) or self.model.splitter

    @property
    def splitter(self) -> Splitter:
        return self.known_splitter or Splitter()

    @property
    def settings(self) -> Settings:
        return self.point.settings if self.point else Settings()

    @property
    def why_no_costs(self) -> str | None:
        if self.point:
            return "it is an export, whose settings are fixed"
        return self.abilities.why_no_costs

    def settings_for(
        self, threshold: float | Mapping[str, float] | None, costs: Costs | None, o_bias: float
    ) -> Settings:
        """Give the settings that a user asks for, or refuse those that this tagger cannot take."""
        self._check_libraries()
        asked = checked_settings(self.abilities, threshold, costs, o_bias)
        has_other_costs = costs and not costs.are_neutral and costs != self.settings.costs
        if self.point and (has_other_costs or o_bias not in (0, self.settings.o_bias)):
            raise InputError("an exported tagger's promise holds only at its own costs and O bias")
        return self.settings.tightened(asked.thresholds) if self.point else asked

    def to_measure_again(self) -> "Tagger":
        """Give a copy that runs with today's libraries, since it is about to get a new promise."""
        return replace(self, point=self.point and replace(self.point, libraries=()))

    def settings_near(self, wanted: Settings) -> Settings:
        """Give the part of some settings that this tagger can take, as under shared sliders."""
        wanted = applicable(wanted, self.abilities)
        return self.settings.tightened(wanted.thresholds) if self.point else wanted

    def loaded(self, device: str = "auto", *, for_promise: bool = False) -> "Tagger":
        """Give a copy whose model holds its weights. An export is always loaded for its promise."""
        loading = Loading(device, for_promise=for_promise or self.point is not None)
        return replace(self, model=self.model.load(loading))

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        folder = locations.user_path(folder)
        if self.point:
            exports.export(self.model, self.point, folder, overwrite=overwrite)
            return
        with folders.saving(folder, type(self.model), overwrite=overwrite) as staged:
            self.model.save_reference(staged)

    def tag(
        self,
        texts: str | Iterable[GivenText],
        *,
        threshold: float | Mapping[str, float] | None = None,
        cost: Mapping[str, float] | None = None,
        other_cost: float = 1.0,
        missed_cost: float = 0.0,
        o_bias: float = 0.0,
    ) -> list[dict[str, Any]]:
        """Give a record for each text, which is a string, a list of tokens or a read sentence."""
        settings = self.settings_for(threshold, costs_for(cost, other_cost, missed_cost), o_bias)
        groups = list(_grouped(texts))
        split_groups = [self._split(group) for group in groups]
        sentences = (sentence for split in split_groups for _, sentence in split)
        tagged = self.tag_sentences(sentences, settings)

        records: list[dict[str, Any]] = []
        for group, split in zip(groups, split_groups, strict=True):
            placed = [(start, next(tagged)) for start, _ in split]
            if group[0].is_raw:
                records += map(as_record, regrouped(placed, group))
            else:
                records += (as_record(sentence) for _, sentence in placed)
        return records

    def mentions(
        self,
        texts: GivenTexts,
        *,
        threshold: float | Mapping[str, float] | None = None,
        cost: Mapping[str, float] | None = None,
        other_cost: float = 1.0,
        missed_cost: float = 0.0,
        o_bias: float = 0.0,
    ) -> "pd.DataFrame":
        """Give a row for each mention. Its `document` is its text's key, or else its position."""
        settings = self.settings_for(threshold, costs_for(cost, other_cost, missed_cost), o_bias)
        return as_frame(self.rows(documents_of(texts), settings))

    def rows(self, documents: Iterable[Document], settings: Settings) -> Iterator[Row]:
        """Give the documents' mentions in order, as soon as each chunk is tagged."""

        def noted(document: Document) -> Document:
            self.types_promised_in(document)  # it keeps the digest, if the promise needs one
            return document

        return self.rows_of(self.tag_documents(map(noted, documents), settings), settings)

    def rows_of(
        self, tagged: Iterable[tuple[Document, Sentence]], settings: Settings | None = None
    ) -> Iterator[Row]:
        """Give the mentions of tagged sentences, and say of each whether it is promised.

        They were tagged at `settings`, by default its own. No one measured a type's precision at a
        higher threshold, and it can be lower there, so such a type is not promised.
        """
        raised_types = (settings or self.settings).types_stricter_than(self.settings)
        unpromised_names = self.unpromised_names()
        for document, sentence in tagged:
            promised_types = set(self.types_promised_in(document)) - raised_types
            for mention in sentence.mentions:
                is_promised = mention.type in promised_types
                if is_promised and unpromised_names:
                    is_promised = hashes([sentence.name_of(mention)])[0] not in unpromised_names
                yield row_of(document.name, sentence, mention, promised=is_promised)

    def types_promised_in(self, document: Document) -> Sequence[str]:
        """List the types that are promised there. It may read the text, so ask before splitting."""
        return self.point.types_promised_in(document.digest) if self.point else ()

    def unpromised_names(self) -> set[int]:
        """Give the hashes of the names in training, if the promise is only for other names."""
        is_on_new_names = isinstance(self.point, Point) and self.point.on == "new-names"
        names = self.model.training_names if is_on_new_names else None
        return set() if names is None else set(names.tolist())

    def tag_documents(
        self, documents: Iterable[Document], settings: Settings
    ) -> Iterator[tuple[Document, Sentence]]:
        """Give each tagged sentence with its document. No document is context for another."""
        waiting: deque[tuple[Document, int | None]] = deque()

        def numbered_apart() -> Iterator[Sentence]:
            number = 0
            for document in documents:
                number += not document.continues
                for sentence in self.sentences_of(document):
                    waiting.append((document, sentence.document))
                    yield replace(sentence, document=number)

        for sentence in self.tag_sentences(numbered_apart(), settings):
            document, number_in_its_file = waiting.popleft()
            yield document, replace(sentence, document=number_in_its_file)

    def sentences_of(self, document: Document) -> Iterable[Sentence]:
        """Give a document's sentences, each of which says where in the text it starts."""
        if not document.record:
            return split_raw_text(document.parts, self.splitter)
        first = document.record[0]
        if not first.is_raw:
            return document.record
        return (replace(each, id=first.id) for each in resplit(document.record, self.splitter))

    def tag_sentences(
        self, sentences: Iterable[Sentence], settings: Settings
    ) -> Iterator[Sentence]:
        """Tag these very tokens, a chunk at a time, so that memory does not grow with the input."""
        if not self.abilities.can_tag:
            raise InputError.at(self.name, None, CANNOT_TAG)
        for chunk in chunks(sentences):
            decoder = self.model.read(alone(chunk) if settings.alone else chunk)
            mentions = decoder.mentions(settings.costs, settings.o_bias)
            yield from mentions.thresholded(settings.cutoffs).onto(chunk)

    def _check_libraries(self) -> None:
        measured_with = self.point.libraries if self.point else ()
        if measured_with and measured_with != self.abilities.libraries:
            old, new = in_words(measured_with), in_words(self.abilities.libraries)
            cause = f"its promise was measured with {old}, and {new} is installed"
            raise InputError.at(self.name, None, f"{cause}; tune or verify it again")

    def _split(self, group: Sequence[Sentence]) -> list[tuple[int, Sentence]]:
        """Give the sentences that the model reads, with where each starts in the group's text."""
        first = group[0]
        if not first.is_raw:
            return [(0, first)]
        text, _ = whole_text(group)
        return [
            (start, replace(sentence, document=first.document))
            for start, sentence in self.splitter.split(text)
        ]


def _grouped(texts: str | Iterable[GivenText]) -> Iterator[list[Sentence]]:
    """Give each text as a sentence, and put those that were read from one raw text together."""
    if isinstance(texts, str):
        texts = [texts]
    # Iterating a mapping or a table would give its keys, and bytes would give numbers.
    is_table = hasattr(texts, "columns")
    if is_table or isinstance(texts, Mapping | bytes) or not isinstance(texts, Iterable):
        advice = "give a string or a list of texts, such as a dict's values or a table's column"
        raise InputError(f"tag() takes no {type(texts).__name__}; {advice}")
    return raw_texts(as_sentence(text, -1 - index) for index, text in enumerate(texts))
