"""What surrounds every page."""

import streamlit as st

from hpner.errors import InputError
from hpner.ui import components, show


def run(pages: list[st.Page]) -> None:
    st.set_page_config(page_icon=components.asset("icon.svg"), layout="wide")
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · hpner")
    st.html(f"<style>{components.asset('pages.css')}</style>")
    components.serve_plotly()
    try:
        page.run()
    except InputError as error:
        show.error(str(error))
