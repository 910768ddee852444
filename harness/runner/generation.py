"""Every code of a scenario: from the cache, or made now."""

import importlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness.errors import InputError
from harness.images.loading import BUILTIN_PREFIX
from harness.progress import listening
from harness.runner.making import make_code
from harness.runner.pool import Failure, Pool
from harness.scenario.designs import DesignEntry, Order
from harness.scenario.scan import ScanScenario
from harness.store.codes import StoredCode, cache_code, cached_code, pack
from harness.store.identity import digest, file_id, library_versions, method_id, source_id
from harness.terminal import notice, progress_bar
from harness.types import Design

Made = StoredCode | Failure


@dataclass(frozen=True)
class _Task:
    key: str
    order: Order
    progress_file: Path | None = None


def design_id(design: DesignEntry | None) -> str:
    def picture_id(name: str | None) -> object:
        if name and name.startswith(BUILTIN_PREFIX):
            return name, _built_in_pictures_id()
        return name and file_id(Path(name))

    return digest(design and (design.payload, picture_id(design.content), picture_id(design.style)))


def code_keys(orders: list[Order]) -> list[str]:
    design_ids = {design: design_id(design) for design in {order.design for order in orders}}
    loader = source_id("harness.images.loading"), library_versions("pillow", "resvg_py", "pypdfium2")
    return [digest(method_id(order.generator.build()), design_ids[order.design], loader) for order in orders]


def check_orders(scenario: ScanScenario, orders: list[Order]) -> list[float]:
    """Refuse damaged pictures and payloads that do not fit. Returns the seconds each code should take."""
    expected_s = {}
    for index, entry in enumerate(dict.fromkeys(order.design for order in scenario.orders if order.design)):
        own = [order for order in orders if order.design == entry]
        try:
            design = entry.load() if own else Design(b"")
            for order in own:
                order.generator.build().check(design)
                expected_s[id(order)] = order.generator.build().expected_s(design)
        except InputError as error:
            raise scenario.source.error(("designs", index), str(error)) from error
    return [expected_s.get(id(order), 0.2) for order in orders]


def make_codes(scenario: ScanScenario, pool: Pool) -> list[Made]:
    keys = code_keys(scenario.orders)
    made: dict[str, Made | None] = {key: cached_code(key) for key in keys}
    missing = {key: order for key, order in zip(keys, scenario.orders, strict=True) if not made[key]}
    if missing:
        expected_s = dict(zip(missing, check_orders(scenario, list(missing.values())), strict=True))
        for spec in {order.generator.label: order.generator for order in missing.values()}.values():
            spec.build().prepare()
        with progress_bar(f"Making {len(missing)} codes", sum(expected_s.values())) as show:
            made |= _make_missing(missing, expected_s, pool, show)
    notice(f"Codes: {len(missing)} made, {len(made) - len(missing)} from the cache")
    return [made[key] or Failure("it vanished from the cache") for key in keys]


def _make_missing(
    orders: dict[str, Order], expected_s: dict[str, float], pool: Pool, show: Callable[[float], None]
) -> dict[str, Made | None]:
    made: dict[str, Made | None] = {}
    done_s = 0.0

    def keep(task: _Task, result: bytes | Failure) -> None:
        nonlocal done_s
        if isinstance(result, Failure):
            if result.is_bad_input:
                raise InputError(result.cause)
            notice(f"{task.order.generator.label} failed on {task.order.name}: {result.cause}")
            made[task.key] = result
        else:
            cache_code(task.key, result)
            made[task.key] = cached_code(task.key)
        done_s += expected_s[task.key]
        show(done_s)

    # The quick ones go first, so that a damaged file is found before minutes are spent.
    slow = {key: order for key, order in orders.items() if order.generator.build().uses_all_cores}
    for task, result in pool.map(
        _make, (_Task(key, order) for key, order in orders.items() if key not in slow)
    ):
        keep(task, result)
    with pool.all_cores() as alone, tempfile.TemporaryDirectory() as scratch:

        def tick() -> None:
            for file in Path(scratch).iterdir():
                with suppress(ValueError):  # caught while being rewritten
                    show(done_s + (file.name not in made) * float(file.read_text()) * expected_s[file.name])

        tasks = (_Task(key, order, Path(scratch, key)) for key, order in slow.items())
        for task, result in alone.map(_make, tasks, tick):
            keep(task, result)
            Path(scratch, task.key).unlink(missing_ok=True)
    return made


def _make(task: _Task) -> bytes:
    def tell(share_done: float) -> None:
        if task.progress_file and task.progress_file.parent.is_dir():  # not so on another machine
            task.progress_file.write_text(str(share_done))

    design = task.order.design.load() if task.order.design else Design(b"")
    task.order.generator.build().prepare()  # this machine may not be the one that checked
    with listening(tell):
        return pack(make_code(task.order.generator.build(), design))


@cache
def _built_in_pictures_id() -> str:
    return digest(
        source_id(importlib.import_module("harness.images.builtin").__name__),
        library_versions("scikit-image"),
    )
