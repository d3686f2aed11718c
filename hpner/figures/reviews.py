"""A review's mentions and results, as a page shows them."""

from html import escape

import pandas as pd

from hpner.evaluation.verifying import results
from hpner.evaluation.verifying.review import Item, Review
from hpner.evaluation.verifying.sampling import Found, spaced
from hpner.figures.palette import Palette
from hpner.figures.sentences import mark_tags
from hpner.figures.tables import TYPE, frame
from hpner.models.verified_point import VerifiedPoint
from hpner.models.verified_text import percent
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


def first_kept(found: Found, point: VerifiedPoint, most: int) -> pd.DataFrame:
    """Tabulate the commonest names that are promised, or the first such mentions."""
    rows: list[list[object]] = []
    if point.per == "name":
        for name in results.kept_names(found, point)[:most]:
            rows.append([name.name, name.type, name.mentions, name.documents, name.example])
        return frame(rows, ["Name", TYPE, "Mentions", "Documents", "Example"])
    promised = [row for row in results.kept_rows(found, point) if row.promised]
    for row in promised[:most]:
        rows.append([str(row.document), row.start, row.end, row.text, row.type, row.score])
    return frame(rows, ["Document", "Start", "End", "Mention", TYPE, "Score"])
