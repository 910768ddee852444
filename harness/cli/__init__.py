"""The `harness` command. Each subcommand imports its work only when it runs, so that help is quick."""

import importlib
import sys

import typer

from harness.cli.status import Status
from harness.errors import HarnessError, InputError
from harness.terminal import notice

app = typer.Typer(
    help="Will this QR code scan, and which method is better?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name in (
    "run",
    "report",
    "check",
    "compare",
    "baseline",
    "generate",
    "locate",
    "train",
    "calibrate",
    "list",
    "schema",
):
    module = {"report": "run", "baseline": "compare", "list": "listing", "schema": "listing"}.get(name, name)
    try:
        app.command(name)(getattr(importlib.import_module(f"harness.cli.{module}"), name))
    except (ImportError, AttributeError):
        pass


def main() -> None:
    # A payload that the terminal's character set lacks is no reason to fail.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except HarnessError as error:
        notice(f"error: {error}")
        sys.exit(Status.BAD_INPUT if isinstance(error, InputError) else Status.SOME_ERRORS)
