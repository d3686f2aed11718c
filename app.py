"""The workbench: streamlit run app.py"""

import streamlit as st

from hpner.ui import frame, server

if __name__ == "__main__":  # streamlit runs it so for each page that is shown
    frame.run()
else:  # and imports it once, to start the server
    app = st.App(__file__, routes=server.ROUTES, lifespan=server.lifespan)
