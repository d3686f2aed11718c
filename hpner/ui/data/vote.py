"""Making a vote of the systems at hand."""

import streamlit as st

from hpner.models.renaming import renamed_together
from hpner.ui import controls, state
from hpner.ui.corpus_view import CorpusView
from hpner.ui.data import inputs, models
from hpner.workspace import voting


def form(corpus: str, view: CorpusView) -> None:
    st.caption(
        "A mention's score is the share of the systems that give it. So systems with no scores, "
        "such as several runs of a language model, become one curve that you can tune."
    )
    # An export is left out, since its thresholds would be lost.
    offered = [name for name in view.usable if not view.taggers[name].point]
    native = [name for name in offered if view.taggers[name].model.corpus == corpus]
    at_first = [name for name in state.current().models or native if name in offered]
    voters = controls.Names(f"{inputs.FORM}voters_{corpus}", offered, at_first)
    chosen = list(voters.value)
    st.multiselect("Systems that vote", offered, **state.bound(voters.name, voters.set, chosen))
    if len(chosen) < 2:
        st.info("Choose two systems or more.")
        return
    members = [view.taggers[name].model for name in chosen]
    types = sorted({type_ for member in members for type_ in member.abilities.types})
    members = renamed_together(members, inputs.renames(tuple(types), view.gold_types))
    vote = voting.vote_of(members, corpus, view.splits.values())
    if not vote.abilities.can_tag:
        st.caption("A vote over predictions can be compared and tuned, but tags no new text.")
    name = models.confirmed_name("vote", "Add this vote")
    if name:
        models.add(name, vote, view)
