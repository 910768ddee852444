"""The DCT paper's Table 1 beside ours, and the choice of what a scenario's `paper` shows."""

from typing import Any

import pandas as pd

from reports.document import Block, Heading, Paragraph, Table
from reports.localize.published import PAPERS, TABLE_1
from reports.localize.sweeps import coverage_blocks, length_blocks, quality_blocks, verdict
from reports.localize.tables import with_interval

_MEASURES = {"precision": "Precision", "recall": "Recall", "accuracy": "Accuracy", "f1": "F1"}


def paper_blocks(scenario: dict[str, Any], results: pd.DataFrame) -> list[Block]:
    if (name := scenario["paper"]) is None:
        return []
    methods = pd.DataFrame(
        {"localizer": entry["label"], "method": entry["method"]} | entry["parameters"]
        for entry in scenario["localizers"]
    )
    kinds = {entry["label"]: entry["dataset"] for entry in scenario["datasets"]}
    known = results[results["images"] > 0].astype({"localizer": str, "dataset": str})
    rows = known.assign(kind=known["dataset"].map(kinds)).merge(
        methods, on="localizer", suffixes=("", "_given")
    )
    if name != "dct-table-1":
        rows = rows[(rows["method"] == "drn-retrained") & (rows["dataset"] == next(iter(kinds)))]
    if rows.empty:
        return [Paragraph(f"No result here belongs to {PAPERS[name]}.", is_warning=True)]
    show = {
        "dct-table-1": _table_1,
        "dct-quality": quality_blocks,
        "dct-length": length_blocks,
        "dct-coverage": coverage_blocks,
    }
    return [Heading(PAPERS[name]), *show[name](rows)]


def _table_1(rows: pd.DataFrame) -> list[Block]:
    rows = rows[rows["cell"] == rows["cell"].iloc[0]]
    if "clustered" in rows:  # that is our addition, and no longer the paper's method
        rows = rows.assign(method=rows["method"].mask(rows["clustered"].eq(True), "clustered"))
    data, shown = [], []
    for _, row in rows.iterrows():
        published = dict(zip(_MEASURES, TABLE_1.get((row["kind"], row["method"]), ()), strict=False))
        if published:
            published["f1"] = 2 / (1 / published["precision"] + 1 / published["recall"])
        data.append(
            row[["dataset", "localizer", *_MEASURES]].to_dict()
            | {f"published_{k}": v for k, v in published.items()}
        )
        shown.append(
            {"Dataset": row["dataset"], "Localizer": row["localizer"]}
            | {
                title: with_interval(row, name) if name == "f1" else f"{row[name]:.3f}"
                for name, title in _MEASURES.items()
            }
            | {
                f"Paper: {title}": f"{published[name]:.3f}" if published else ""
                for name, title in _MEASURES.items()
            }
        )
    caption = (
        "By block, ours and as published. Our images follow the paper's description, and real "
        "photos are the scenario's own. ohbuchi and lin are our readings of those methods."
    )
    blocks: list[Block] = [
        Table("table_1", caption, pd.DataFrame(data), pd.DataFrame(shown).replace("nan", "-"), 2)
    ]
    for _, row in rows[(rows["method"] == "drn") & (rows["kind"] == "synthetic")].iterrows():
        blocks.append(
            verdict(
                "The network reaches block F1 0.969",
                row["f1"] >= 0.969,
                f"{with_interval(row, 'f1')} on {row['dataset']}",
            )
        )
        rivals = rows[(rows["dataset"] == row["dataset"]) & rows["method"].isin(["ohbuchi", "lin"])]
        if len(rivals):
            evidence = f"{row['f1']:.3f} against at most {rivals['f1'].max():.3f}"
            blocks.append(
                verdict(
                    "It beats both other methods on synthetic images",
                    row["f1"] > rivals["f1"].max(),
                    evidence,
                )
            )
    if "photos" not in rows["kind"].tolist():
        blocks.append(
            Paragraph("For the table's second half, add a folder of labelled photos: --set photos=FOLDER")
        )
    return blocks
