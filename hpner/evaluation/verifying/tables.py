"""A review's tables: the kept mentions, their names, and the marks. All hold the user's text."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from hpner.evaluation.verifying.review import Review
from hpner.evaluation.verifying.sampling import Found, name_in, one_line
from hpner.models.verified_point import VerifiedPoint
from hpner.system.errors import encodable
from hpner.text.row_files import csv_line
from hpner.text.rows import Row
from hpner.text.spreadsheets import KEPT_COLUMNS, MARK_COLUMNS, NAME_COLUMNS, spreadsheet

MENTIONS_NAME, NAMES_NAME, MARKS_NAME = "mentions.csv", "names.csv", "marks.csv"
_MARK_WORDS = {True: "right", False: "wrong", None: ""}


class Name(NamedTuple):
    """A distinct name, with its counts among the kept mentions, and its best-scored one."""

    name: str
    type: str
    mentions: int
    documents: int
    score: float | None
    example: str
    document: Hashable
    start: int
    end: int
    mark: str


class Tables:
    """The tables of a finished review, whose tagger has the operating point `point`."""

    def __init__(self, review: Review, found: Found, point: VerifiedPoint) -> None:
        self._review = review
        self._found = found
        self.point = point
        self._marks = {
            (item.document, item.start, item.mention, item.type): mark
            for item, mark in zip(review.items, review.marks, strict=True)
        }

    def kept_rows(self) -> list[Row]:
        """List the mentions that the verified tagger gives on the collection."""
        promised = self.point.promised_types if self.point.per == "mention" else []
        cutoffs = self.point.settings.cutoffs
        kept = (row for row in self._found.rows if (row.score or 0) >= cutoffs.get(row.type, 0))
        return [row._replace(promised=row.type in promised) for row in kept]

    def kept_names(self) -> list[Name]:
        """List the names that a review per name promises, the commonest first."""
        counts: Counter[tuple[str, str]] = Counter()
        documents = defaultdict(set)
        for row in self.kept_rows():
            counts[row.type, name_in(row)] += 1
            documents[row.type, name_in(row)].add(row.document)
        names = []
        for index, example in self._found.examples.items():
            best = self._found.rows[index]
            key = best.type, name_in(best)
            if key in counts:
                sizes = counts[key], len(documents[key])
                of_best = best.score, example, best.document, best.start, best.end
                mark = self.mark_of(best)
                names.append(Name._make([name_in(best), best.type, *sizes, *of_best, mark]))
        return sorted(names, key=lambda each: (-each.mentions, each.type, each.name))

    def mentions_csv(self) -> bytes:
        """Write the kept mentions as `hpner tag --to csv` does, with a last column for the mark."""
        lines = [",".join(KEPT_COLUMNS)]
        for row in self.kept_rows():
            lines.append(f"{csv_line(row).rstrip()},{self.mark_of(row)}")
        return "".join(f"{line}\n" for line in lines).encode()

    def names_csv(self) -> bytes:
        return spreadsheet(NAME_COLUMNS, self.kept_names())

    def files(self) -> dict[str, bytes]:
        """Give each table's content under its file's name."""
        files = {MENTIONS_NAME: self.mentions_csv(), MARKS_NAME: marks_csv(self._review)}
        if self.point.per == "name":
            files[NAMES_NAME] = self.names_csv()
        return files

    def mark_of(self, row: Row) -> str:
        """Give "right" or "wrong" for a mention that was marked, and "" for any other."""
        key = encodable(str(row.document)), row.start, row.text, row.type
        return _MARK_WORDS[self._marks.get(key)]


def marks_csv(review: Review) -> bytes:
    """Write the marks so far. The scores wait for the last one, since they would sway the rest."""
    shows_scores = review.is_done
    rows = []
    for item, mark in zip(review.items, review.marks, strict=True):
        if mark is not None:
            end = None if item.start is None else item.start + len(item.mention)
            score = item.score if shows_scores else None
            context = one_line(item.before + item.mention + item.after)
            place = item.document, item.start, end
            rows.append((*place, item.mention, item.type, score, _MARK_WORDS[mark], context))
    return spreadsheet(MARK_COLUMNS, rows)
