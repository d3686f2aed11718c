"""Our results for the high-precision paper, beside the paper's where the corpus is the same."""

from collections.abc import Sequence

import pandas as pd

from hpner.figures.layout import ALL_TYPES, Figure, Trace, axis, figure, literal, marked_line
from hpner.figures.palette import Palette
from hpner.figures.tables import MODEL, TYPE, Row, frame
from hpner.papers.high_precision import paper
from hpner.papers.storage.results import Results


def methods(results: Results) -> list[str]:
    return list(dict.fromkeys([*paper.METHODS, *(row["method"] for row in results.table_2)]))


def targets(results: Results) -> list[str]:
    """List the types for which costs were tuned."""
    return list(dict.fromkeys(row["type"] for row in results.table_2))


def setup(results: Results) -> str:
    return (
        "Trained on {corpus} with the vectors {vectors} for {epochs} epochs. Seeds for Table 1: "
        "{seeds}; the rest starts from seed {first_seed}. The bootstrap CRF has {members} members, "
        "and a fine-tune takes {tuning_epochs} epochs. Hardware: {hardware}."
    ).format_map(results.setup)


def figure_2(results: Results, shown: Sequence[str], palette: Palette) -> list[Figure]:
    figures = []
    for type_ in targets(results):
        traces = [_trace(results, type_, method, palette) for method in shown]
        # Like the paper's, the chart opens on the range that costs can reach.
        reached = [r["recall"] for r in results.costs if r["type"] == type_ and r["recall"]]
        best: float = max((x for trace in traces for x in trace["x"] if x), default=100)
        in_view = [min([*reached, best]) - 6, best + 1]
        xaxis = axis("Recall on test (%)", range=in_view, fixedrange=False)
        figures.append(figure(type_, traces, xaxis=xaxis, yaxis=axis("Precision on test (%)")))
    return figures


def figure_2_points(results: Results) -> pd.DataFrame:
    return frame([_setting(row) | {"Level": row["level"]} for row in results.figure_2])


def table_1(results: Results) -> pd.DataFrame:
    rows = []
    for row in sorted(results.table_1, key=lambda row: (row["type"] is None, row["type"] or "")):
        ours = {name: row[name.lower()] for name in ("Precision", "Recall", "F1")}
        ours["F1 by seed"] = ", ".join("–" if f is None else f"{f:.2f}" for f in row["f1_by_seed"])
        rows.append({TYPE: row["type"] or ALL_TYPES, MODEL: row["model"], **ours})
        if results.setup["is_the_papers_corpus"]:
            names = ("Paper's precision", "Paper's recall", "Paper's F1")
            rows[-1] |= zip(names, paper.TABLE_1[row["model"]][row["type"]], strict=True)
    return frame(rows)


def table_2(results: Results) -> pd.DataFrame:
    rows = []
    for row in results.table_2:
        start = {TYPE: row["type"], MODEL: row["method"]}
        shares = " / ".join("–" if share is None else f"{share:.1f}" for share in row["shares"])
        is_short = (row["precision"] or 0) < row["wanted"]
        setting = f"{row['setting']} (short of it)" if is_short else row["setting"]
        ours = {"Setting": setting, "Wanted": row["wanted"]}
        ours |= {"Precision": row["precision"], "Recall": row["recall"]}
        rows.append(start | ours | _by_length(row["recalls"]) | {"Shares": shares})
        printed = paper.TABLE_2_RECALL.get((row["type"], row["method"]))
        if printed and results.setup["is_the_papers_corpus"]:
            theirs = {"Setting": "as the paper reports", "Precision": row["wanted"], "Recall": None}
            rows.append(rows[-1] | theirs | _by_length(printed))
    return frame(rows)


def costs(results: Results) -> pd.DataFrame:
    return frame([_setting(row) for row in results.costs])


def _trace(results: Results, type_: str, method: str, palette: Palette) -> Trace:
    rows = [row for row in results.figure_2 if (row["type"], row["method"]) == (type_, method)]
    recalls = [row["recall"] for row in rows]
    precisions = [row["precision"] for row in rows]
    hover = "%{customdata}<br>precision %{y:.2f}%<br>recall %{x:.2f}%"
    notes = [literal(f"{row['setting']}, for {row['level']:g}% on dev") for row in rows]
    return marked_line(method, recalls, precisions, palette, hover) | {"customdata": notes}


def _by_length(recalls: Sequence[float | None]) -> Row:
    names = (f"Recall, length {length}" for length in paper.TABLE_2_LENGTHS)
    return dict(zip(names, recalls, strict=True))


def _setting(row: Row) -> Row:
    figures = {
        f"{name} on {split}": row[f"{prefix}{name.lower()}"]
        for split, prefix in (("dev", "dev_"), ("test", ""))
        for name in ("Precision", "Recall")
    }
    return {TYPE: row["type"], MODEL: row["method"], "Setting": row["setting"], **figures}
