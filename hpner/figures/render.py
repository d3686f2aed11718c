"""Tables, legends and reports as HTML, in which users' text stays text."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd

from hpner.evaluation.measures.counts import count, percent
from hpner.evaluation.outcome import Outcome
from hpner.figures.layout import ALL_TYPES, Figure
from hpner.figures.palette import Palette
from hpner.figures.tables import GOLD_TYPE, MODEL, TYPE, Estimate

_GROUPING_COLUMNS = {TYPE: 1, "Sliced by": 1, "By": 2}  # how many name a group, by the first
_GLYPHS = {
    "circle": "●", "square": "■", "diamond": "◆", "triangle-up": "▲", "cross": "✚",
    "hexagon": "⬢", "triangle-down": "▼",
}  # fmt: skip
_STYLE = """body { font: 15px sans-serif; color: #31333f; max-width: 80rem; margin: 2rem auto; }
.charts { display: grid; grid-template-columns: 1fr 1fr; }
.hpner-table { margin: 0 0 1.5rem; }"""


def as_html(table: pd.DataFrame, palette: Palette) -> str:
    if table.empty:
        return "<p>None.</p>"
    rows = table.to_numpy().tolist()
    columns = list(table.columns)
    is_text = [
        all(isinstance(row[index], str) for row in rows) and not column.startswith("Recall")
        for index, column in enumerate(columns)
    ]
    sides = ["text" if text else "number" for text in is_text]
    head = "".join(
        f'<th scope="col" class="{side}">{_named(column, palette)}</th>'
        for column, side in zip(columns, sides, strict=True)
    )
    keys = _GROUPING_COLUMNS.get(columns[0], 0)
    body = []
    for row, above in zip(rows, [None, *rows], strict=False):
        cells = "".join(
            f'<td class="{side}">{_cell(column, value, palette)}</td>'
            for column, side, value in zip(columns, sides, row, strict=True)
        )
        starts_group = above is not None and above[:keys] != row[:keys]
        body.append(f'<tr class="group">{cells}</tr>' if starts_group else f"<tr>{cells}</tr>")
    return (
        f'<div class="hpner-table"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(body)}</tbody></table></div>"
    )


def answer(conclusion: str, aside: str = "", reasons: Sequence[str] = ()) -> str:
    listed = "".join(f"<li>{escape(reason)}</li>" for reason in reasons)
    words = f"<p><b>{escape(conclusion)}</b> <small>{escape(aside)}</small></p><ul>{listed}</ul>"
    return f'<div class="hpner-answer">{words}</div>'


def note(text: str) -> str:
    return f'<p class="hpner-note">{escape(text)}</p>'


def legend(outcomes: Sequence[Outcome], type_: str | None, palette: Palette) -> str:
    """Make a legend with each marked point's figures, so that they stay in sight during a drag."""
    entries = []
    for outcome in outcomes:
        counts = count(outcome.findings.of_type(type_))
        ratios = f"P {number(percent(counts.precision))} · R {number(percent(counts.recall))}"
        figures = f'<small title="precision and recall">{ratios}</small>'
        entries.append(f"<span>{model_name(outcome.name, palette)} {figures}</span>")
    return f'<div class="hpner-legend">{"".join(entries)}</div>'


def legend_of_names(names: Iterable[str], palette: Palette) -> str:
    entries = (f"<span>{model_name(name, palette)}</span>" for name in names)
    return f'<div class="hpner-legend">{"".join(entries)}</div>'


def report(
    about: Sequence[str],
    legend: str,
    figures: Sequence[Figure],
    tables: Mapping[str, pd.DataFrame],
    palette: Palette,
    css: str,
) -> bytes:
    """Write a page that needs no network and no hpner. `about` is its title and then some lines."""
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
        *(f"<h2>{escape(name)}</h2>{as_html(table, palette)}" for name, table in tables.items()),
    ]
    return "\n".join(parts).encode()


def model_name(name: str, palette: Palette) -> str:
    glyph = _GLYPHS[palette.marker(name)]
    look = f'data-mark="{glyph}" style="color:{palette.of_model(name)}"'
    return f'<span class="hpner-mark" aria-hidden="true" {look}></span>{escape(name)}'


def number(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}"


def _named(text: str, palette: Palette) -> str:
    return model_name(text, palette) if text in palette.places else escape(text)


def _cell(column: str, value: Any, palette: Palette) -> str:
    if isinstance(value, Estimate):
        figure, ends = value.written
        return f"{figure} <small>{ends}</small>"
    if not isinstance(value, str):
        is_threshold = column.startswith("Threshold") and value is not None
        return f"{value:g}" if is_threshold else number(value)
    if column in (TYPE, GOLD_TYPE) and value not in (ALL_TYPES, ""):
        colour = palette.of_type(value)
        return f'<span class="hpner-type" style="--type:{colour}">{escape(value)}</span>'
    if column == "Command":
        return f"<code>{escape(value)}</code>"
    return _named(value, palette) if column in (MODEL, "Against") else escape(value)
