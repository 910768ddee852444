"""The keys that every kind of scenario has."""

from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, field_validator

from harness.methods import Settings

MAX_ATTEMPTS = 50_000_000


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


# One entry may be written without the list round it.
Listed = BeforeValidator(_listed)
MethodList = Annotated[list[Any], Listed, Field(min_length=1)]


class Requirement(Settings):
    """A least value that every matching cell must reach. Other keys pick the cells by column."""

    model_config = ConfigDict(extra="allow")

    at_least: float = Field(ge=0, le=1)
    """A share, or a percentage such as 96%."""
    of: str | None = None
    """The measure: `success_rate` for scans; `code_f1`, or another column of the table, for localizers."""

    @field_validator("at_least", mode="before")
    @classmethod
    def _percentage(cls, value: Any) -> Any:
        return float(value[:-1]) / 100 if isinstance(value, str) and value.endswith("%") else value


class ScenarioFile(Settings):
    name: str = Field("scenario", pattern=r"^[^/\\]*[^/\\.][^/\\]*$")
    """Titles the report and names the run's folder. The default is the file's name."""
    description: str = ""
    """A sentence or two for the top of the report."""
    seed: int = Field(0, ge=0)
    """Root of every random draw."""
    require: Annotated[list[Requirement], Listed] = []
    """Absolute requirements. If one is not met, `run` and `compare` exit with 1."""
    paper: str | None = None
    """A published table or figure to set beside the results; `harness list` names them."""

    @field_validator("description")
    @classmethod
    def _one_paragraph(cls, text: str) -> str:
        return " ".join(text.split())
