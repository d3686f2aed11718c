"""Sending a review's marks out to a spreadsheet, and taking them back."""

import streamlit as st

from hpner.evaluation.verifying import sheets, tables
from hpner.evaluation.verifying.review import Review
from hpner.system.errors import InputError
from hpner.ui import controls, widgets
from hpner.workspace import reviews, uploads

_IS_OPEN = controls.Flag("review_sheet")
_MOST_MEGABYTES = 100
_ABOUT = (
    "The sheet has a row for each mention that is not yet marked, and no scores. Have y or n put "
    "in every row, and the sheet saved as CSV."
)


def show(name: str, review: Review) -> None:
    with _IS_OPEN.expander("Mark in a spreadsheet", type="compact"):
        st.caption(_ABOUT)
        with widgets.row():
            # The marks go on while this button stands, so each file is made from the stored ones.
            widgets.download_file(
                "Download the sheet",
                f"{name}-sheet.csv",
                lambda: sheets.write_sheet(reviews.read(name)),
                "text/csv",
            )
            widgets.download_file(
                "Download the marks so far",
                f"{name}-marks.csv",
                lambda: tables.marks_csv(reviews.read(name)),
                "text/csv",
                type="tertiary",
            )
        key = f"marked_sheet_{review.digest[:12]}"
        sent = st.file_uploader("The marked sheet", max_upload_size=_MOST_MEGABYTES, key=key)
        if sent:
            with widgets.explained():
                _take(name, sent.name, sent.getvalue())
                st.rerun()


def _take(name: str, file_name: str, content: bytes) -> None:
    try:
        staged = uploads.Staged([(file_name, content)])
        reviews.take_sheet(name, next(staged.folder.iterdir()))
    except InputError as error:
        raise InputError(f"No mark was taken. {error}") from None
