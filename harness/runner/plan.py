"""The three axes of a scan run (codes, cells, decoders), each under the hash of what it depends on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from harness.errors import InputError, UnavailableError
from harness.runner.attempts import ScanTask, scan_schema
from harness.runner.generation import Made
from harness.scenario.designs import Order
from harness.scenario.method_list import MethodSpec
from harness.scenario.scan import ScanScenario
from harness.store.codes import StoredCode
from harness.store.folder import RunFolder
from harness.store.identity import digest, library_versions, method_id, source_id
from harness.store.trials import Trials, distinct_ids, work_id
from harness.terminal import notice

_TRIALS_A_TASK = 25  # enough to pay for drawing the view, few enough to share out evenly


def with_available_decoders(scenario: ScanScenario) -> tuple[ScanScenario, list[str]]:
    """Also returns a note for each optional decoder that is left out."""
    available, notes = [], []
    for spec in scenario.decoders:
        try:
            spec.build().prepare()
            available.append(spec)
        except InputError as error:
            if not (spec.optional and isinstance(error, UnavailableError)):
                raise scenario.source.error(spec.where, str(error)) from error
            notes.append(f"{spec.label} was left out. {error}")
    if not available:
        raise scenario.source.error(("decoders",), " ".join(notes))
    for note in notes:
        notice(note)
    return replace(scenario, decoders=available), notes


def cell_indices(scenario: ScanScenario) -> dict[str, int]:
    """By id. A cell that two parts of the grid share appears once."""
    settings = scenario.settings
    chain = source_id("harness.capture"), library_versions(), settings.seed, settings.timeout_s
    indices: dict[str, int] = {}
    for index in range(scenario.cell_count):
        cell = scenario.cell(index)
        augmenter = cell.capture.albumentations and library_versions("albumentations")
        indices.setdefault(
            digest(chain, cell.camera, cell.conditions, cell.capture.model_dump_json(), augmenter), index
        )
    return indices


@dataclass(frozen=True)
class Plan:
    scenario: ScanScenario
    codes: dict[str, tuple[Order, Made]]
    cells: dict[str, int]
    decoders: dict[str, MethodSpec]

    @classmethod
    def of(cls, scenario: ScanScenario, cells: dict[str, int], made: list[Made]) -> "Plan":
        code_ids = distinct_ids([code.id if isinstance(code, StoredCode) else "unmade" for code in made])
        decoder_ids = distinct_ids([method_id(spec.build()) for spec in scenario.decoders])
        codes = dict(zip(code_ids, zip(scenario.orders, made, strict=True), strict=True))
        return cls(scenario, codes, cells, dict(zip(decoder_ids, scenario.decoders, strict=True)))

    @property
    def attempts(self) -> int:
        return len(self.codes) * len(self.cells) * len(self.decoders) * self.scenario.settings.trials

    def trials_in(self, folder: RunFolder) -> Trials:
        axes = [
            {key: _labels(order) for key, (order, _) in self.codes.items()},
            dict.fromkeys(self.cells, {}),
            {key: {"decoder": spec.label} for key, spec in self.decoders.items()},
        ]
        return Trials(folder, scan_schema(), axes, self.scenario.settings.trials)

    def tasks(self, store: Trials) -> Iterator[tuple[ScanTask, Made]]:
        """What is not yet stored. Cheap and costly cells are mixed, so that the time left is a fair guess."""
        settings, cells = self.scenario.settings, list(self.cells.items())
        for place in np.random.default_rng(0).permutation(len(cells)):
            cell_id, index = cells[place]
            cell = self.scenario.cell(index)
            for first in range(0, settings.trials, _TRIALS_A_TASK):
                chunk = range(first, min(first + _TRIALS_A_TASK, settings.trials))
                for code_id, (order, code) in self.codes.items():
                    work = work_id(code_id, cell_id)
                    trials: dict[int, list[str]] = {}
                    for decoder_id in self.decoders:
                        for trial in store.missing(work_id(work, decoder_id), chunk):
                            trials.setdefault(trial, []).append(decoder_id)
                    if trials:
                        png = code.path.read_bytes() if isinstance(code, StoredCode) else b""
                        timing = settings.seed, settings.timeout_s, settings.hang_s
                        yield ScanTask(png, cell, self.decoders, trials, *timing, work, _labels(order)), code


def _labels(order: Order) -> dict[str, str]:
    return {"generator": order.generator.label, "code": order.name}
