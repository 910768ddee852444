"""One look for all plots."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness.disk import replacing
from harness.terminal import printable
from reports.document import Plot

# Paul Tol's and Okabe and Ito's colours, which colour-blind readers can tell apart; markers help in print.
_COLOURS = (
    *("#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"),
    *("#56B4E9", "#882255", "#999933", "#332288", "#888888", "#44AA99"),
)
_MARKERS = "osD^vPX<>h*p."
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ed",
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # publishers refuse type 3
    "text.parse_math": False,  # a "$" in a label is a dollar
}


def line_styles(labels: Iterable[str]) -> dict[str, dict[str, Any]]:
    return {
        label: {
            "color": _COLOURS[index % len(_COLOURS)],
            "marker": _MARKERS[index % len(_MARKERS)],
            "label": plot_text(label),
        }
        for index, label in enumerate(dict.fromkeys(labels))
    }


def plot_text(label: str) -> str:
    text = printable(label)
    text = text if len(text) <= 48 else f"{text[:22]}...{text[-23:]}"
    return f" {text}" if text.startswith("_") else text  # a legend leaves those out


def save_plot(plot: Plot, *paths: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|constrained_layout")
        figure = Figure(layout="constrained")
        plot.draw(figure)
        for path in paths:
            with replacing(path) as scratch:
                figure.savefig(scratch, dpi=150)
            figure.set_layout_engine("none")  # laying out takes as long as drawing, and once is enough
