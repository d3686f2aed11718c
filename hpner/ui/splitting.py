"""The offer to split a corpus that lacks what a page needs."""

import streamlit as st

from hpner.ui import header, show, state
from hpner.workspace import adding


def offer(corpus: str, lack: str) -> None:
    shares = "70% for training, 10% for choosing and 20% for testing"
    st.info(f"{lack} hpner can add a copy to train on, with its documents split so: {shares}.")
    if st.button("Split it into train, dev and test"):
        with show.explained(), show.waiting("Splitting"):
            header.change_corpus(adding.add_split_copy(corpus))
            state.change(models=None, pins=())  # they may have learnt the new test split
            st.rerun()
