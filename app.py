"""The workbench: streamlit run app.py"""

import streamlit as st

from hpner.ui import frame

frame.run(
    [
        st.Page("pages/trade_off.py", title="Trade-off", icon=":material/tune:", default=True),
        st.Page("pages/compare.py", title="Compare", icon=":material/compare_arrows:"),
        st.Page("pages/sentences.py", title="Sentences", icon=":material/subject:"),
    ]
)
