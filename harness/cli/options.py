"""Options that several commands share."""

from typing import Annotated

from typer import Option

Overrides = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one setting; may be repeated.")
]
Workers = Annotated[int | None, Option(min=1, help="Worker processes.  [default: all cores]")]
