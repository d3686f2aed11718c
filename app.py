"""The workbench: streamlit run app.py"""

from hpner.ui import frame

frame.run()
