"""A comparison as one HTML file, which needs no network and no hpner."""

from collections.abc import Mapping, Sequence
from html import escape

import pandas as pd

from hpner.figures import render
from hpner.figures.layout import Figure
from hpner.figures.palette import Palette

_STYLE = """body { font: 15px sans-serif; color: #31333f; max-width: 80rem; margin: 2rem auto; }
.charts { display: grid; grid-template-columns: 1fr 1fr; }
.hpner-table { margin: 0 0 1.5rem; max-height: none; }"""


def report(
    about: Sequence[str],
    legend: str,
    figures: Sequence[Figure],
    tables: Mapping[str, pd.DataFrame],
    palette: Palette,
    css: str,
) -> bytes:
    """`about` is the title and then some lines. `css` is the pages' own."""
    from plotly.io import to_html  # slow to load

    look = {"full_html": False, "validate": False, "config": {"displayModeBar": False}}
    charts = (
        to_html(figure, include_plotlyjs=index == 0, default_height="320px", **look)
        for index, figure in enumerate(figures)
    )
    title, *lines = map(escape, about)
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>',
        f"<style>{css}{_STYLE}</style><h1>{title}</h1>",
        *(f"<p>{line}</p>" for line in lines),
        f'{legend}<div class="charts">{"".join(charts)}</div>',
        *(f"<h2>{escape(name)}</h2>{render.as_html(t, palette)}" for name, t in tables.items()),
    ]
    return "\n".join(parts).encode()
