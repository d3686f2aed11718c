"""The workbench: streamlit run app.py"""

import streamlit as st

from hpner.ui import frame

# The pages have no icons, because the browser would fetch those from Google.
frame.run(
    [
        st.Page("pages/trade_off.py", title="Trade-off", default=True),
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/sentences.py", title="Sentences"),
    ]
)
