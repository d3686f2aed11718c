"""A page with boxes, slow buttons and each kind of message, in the workbench's styles."""

import time

import streamlit as st

from hpner.system.errors import InputError
from hpner.ui import controls, frame, presses, widgets

st.html(f"<style>{frame.styles()}</style>")
presses.answer()
done = st.session_state.setdefault("done", [])
percent = controls.Percent("percent", 95.0, (50.0, 99.0)).box("Percent")
name = st.text_input("Name")
note = st.text_area("Note")
time.sleep(0.2)
for line in note.splitlines():  # this moves the buttons
    st.write(line)


def make():
    time.sleep(0.3)
    if name == "broken":
        raise InputError("the model has gone")
    return f"{percent:g} {name}"


if st.button("Act"):
    done.append(f"{percent:g}/{name}/{len(note)}")
    time.sleep(0.3)
if st.button(f"Greet {name}", key="greet", disabled=not name):
    done.append(name)
widgets.download_file("Download", f"{percent:g}.txt", make, "text/plain")
st.text(f"Done: {' '.join(done)}")
for say in (st.error, st.warning, st.info, st.success, st.caption, st.markdown):
    say(f"A message by {say.__name__}, `some code` and [a link](/)")
st.code("hpner tag notes.txt", language=None)
st.progress(0.5, "Half done")
st.file_uploader("Files")
st.selectbox("Choice", ["one"], index=None, placeholder="Choose one")
if st.button("Chief", type="primary"):
    time.sleep(1.5)
st.button("Quiet", type="tertiary")
