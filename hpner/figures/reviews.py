"""A review's mentions and results, as a page shows them."""

from html import escape

import pandas as pd

from hpner.evaluation.verifying.review import Item, Review
from hpner.evaluation.verifying.sampling import spaced
from hpner.evaluation.verifying.tables import Tables
from hpner.figures.palette import Palette
from hpner.figures.sentences import mark_tags
from hpner.figures.tables import TYPE, frame
from hpner.models.promise_phrases import percent
from hpner.system.errors import in_words, printable


def about(review: Review) -> str:
    """Say in a line what a review is of."""
    subject = f"{review.tagger} on {review.text}"
    if not review.plan:
        return f"an audit of {subject}"
    aim = review.plan.aim
    wanted = in_words([f"{type_} at {percent(value)}" for type_, value in aim.precisions.items()])
    return f"{subject}, for {wanted} per {aim.per}"


def in_context(item: Item, palette: Palette) -> str:
    """Mark a mention in its text, without its score, which would sway the user."""
    opening, closing = mark_tags(item.type, None, palette)
    parts = (item.before, item.mention, item.after, item.document or "")
    before, mention, after, document = (escape(printable(spaced(part))) for part in parts)
    source = f"<footer>In {document}</footer>" if document else ""
    return f'<p dir="auto">{before}{opening}{mention}{closing}{after}</p>{source}'


def first_kept(tables: Tables, most: int) -> pd.DataFrame:
    """Tabulate the commonest names that are promised, or the first such mentions."""
    rows: list[list[object]] = []
    if tables.point.per == "name":
        for name in tables.kept_names()[:most]:
            counts = name.mentions, name.documents
            rows.append([name.name, name.type, *counts, name.example, name.mark])
        return frame(rows, ["Name", TYPE, "Mentions", "Documents", "Example", "Your mark"])
    promised = [row for row in tables.kept_rows() if row.promised]
    for row in promised[:most]:
        place = str(row.document), row.start, row.end
        rows.append([*place, row.text, row.type, row.score, tables.mark_of(row)])
    return frame(rows, ["Document", "Start", "End", "Mention", TYPE, "Score", "Your mark"])
