"""Corrections of the gold: a layer over a corpus, whose files never change."""
