"""Blocks of a report in the terminal, on standard output."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from harness.terminal import printable
from reports.document import Block, Heading, Paragraph, Table
from reports.formats import on_page

_LOG_WIDTH = 200  # a file or a pipe has no edge to fold at


def print_blocks(blocks: Iterable[Block]) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _LOG_WIDTH
    for block in blocks:
        match block:
            case Heading(text):
                console.print(Text(printable(text), "bold"), soft_wrap=True)
            case Paragraph(text, is_warning):
                console.print(Text(printable(text), "yellow" if is_warning else ""), soft_wrap=True)
            case Table():
                shown, caption = on_page(block)
                table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
                for index, column in enumerate(shown.columns):
                    is_label = index < block.label_columns
                    table.add_column(
                        Text(printable(column)), justify="left" if is_label else "right", overflow="fold"
                    )
                for row in shown.to_numpy():
                    table.add_row(*(Text(printable(str(cell))) for cell in row))
                console.print(Text(f"\n{printable(caption)}", "bold"), soft_wrap=True)
                console.print(table)
