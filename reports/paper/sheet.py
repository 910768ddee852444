"""Codes side by side: a column for each setting, a row for each design."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from harness.errors import InputError
from harness.store.codes import unpack
from harness.types import Code, Rgb
from reports.document import Plot
from reports.plotting import plot_text
from reports.scan.results import ScanResults

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_ROWS = 2


def stored_codes(results: ScanResults, generator: str) -> list[Code]:
    files = [
        code["file"]
        for code in results.manifest["codes"]
        if code["generator"] == generator and "file" in code
    ]
    try:
        return [unpack((results.folder.path / file).read_bytes()) for file in files]
    except OSError as error:
        raise InputError(
            f"{error.filename}: {error.strerror}; run the scenario again to restore it"
        ) from error


def code_sheet(
    results: ScanResults,
    name: str,
    caption: str,
    titles: dict[str, str],
    picture: Callable[[Code], Rgb] = lambda code: code.image,
) -> Plot:
    """`titles` heads each generator's column."""
    return Plot(name, caption, partial(_draw, results, titles, picture))


def _draw(
    results: ScanResults, titles: dict[str, str], picture: Callable[[Code], Rgb], figure: "Figure"
) -> None:
    columns = {title: stored_codes(results, label)[:_MAX_ROWS] for label, title in titles.items()}
    rows = max(map(len, columns.values()))
    figure.set_size_inches(2.7 * len(columns), 2.7 * rows + 0.2)
    axes = figure.subplots(rows, len(columns), squeeze=False)
    for panels, (title, codes) in zip(axes.T, columns.items(), strict=True):
        panels[0].set_title(plot_text(title))
        for panel, code in zip(panels, codes, strict=False):
            panel.imshow(picture(code))
    for panel in axes.flat:
        panel.set_axis_off()
