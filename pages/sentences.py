"""What exactly went wrong, and where do the models disagree?"""

import streamlit as st

from hpner.evaluation.measures.search import search
from hpner.figures.sentences import in_rows
from hpner.ui import frame, header, sentences, state, widgets

frame.enter()
view = header.show_all("sentences", with_pins=True)
selection = state.current()
row = header.thresholds()
outcomes = header.compared(view, least=2 if selection.disagree else 1)
if row.toggle("Rank doubtful gold labels", **sentences.DOUBTS.bound(then=state.change)):
    sentences.show_doubts(view, outcomes)
    st.stop()
names = [outcome.name for outcome in outcomes]
sentences.filters(view, names)

only = names.index(selection.only) if selection.only else None
hits = search(outcomes[0].split.sentences, [o.findings for o in outcomes], selection.query, only)
with widgets.row():
    st.markdown(sentences.summary(hits))
    sentences.download(view, outcomes, hits)
    sentences.page_turner(hits, "above")
    st.caption("Bold mentions match. ✕ is a false one, and one struck out is under its threshold.")

shown = sentences.one_page(hits)
if shown:
    st.html("".join(in_rows(index, outcomes, hits, view.palette) for index in shown))
else:
    st.info("No sentence matches all of these filters.")
with widgets.row():
    sentences.page_turner(hits, "below")
sentences.show_top_after_a_turn()
