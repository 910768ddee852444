"""A scan run from start to finish: codes, attempts, and what is kept for the report."""

from collections.abc import Iterator
from contextlib import ExitStack

from harness.capture import Attempt
from harness.runner.attempts import ScanTask, run_attempts
from harness.runner.exhibits import keep_exhibits
from harness.runner.generation import make_codes
from harness.runner.looks import score_looks
from harness.runner.plan import Plan, cell_indices, with_available_decoders
from harness.runner.pool import Failure, Pool
from harness.scenario.scan import read_scan
from harness.store.folder import RunFolder
from harness.store.identity import library_versions
from harness.store.trials import Trials
from harness.terminal import notice, progress_bar
from harness.yaml_source import Source


def run(source: Source, folder: RunFolder, pool: Pool, hold: ExitStack) -> None:
    """The folder is locked, through `hold`, only once nothing about the input can be wrong."""
    scenario, notes = with_available_decoders(read_scan(source))
    cells = cell_indices(scenario)
    made = make_codes(scenario, pool)
    looks = score_looks(scenario, made, pool)
    plan = Plan.of(scenario, cells, made)
    methods = [order.generator for order in scenario.orders] + scenario.decoders
    libraries = library_versions(*{name for spec in methods for name in spec.build().libraries})

    hold.enter_context(folder.locked())
    record = {
        "scenario": scenario.resolved(),
        "libraries": libraries,
        "notes": notes,
        "attempts": plan.attempts,
    }
    folder.write_manifest("preparing", **record)
    record |= keep_exhibits(plan, looks, folder)
    store = plan.trials_in(folder)
    store.reconcile()
    folder.write_manifest("running", **record)
    reused = store.done_count
    notice(f"Attempts: {plan.attempts - reused:,} to make, {reused:,} already stored")
    if reused < plan.attempts:
        folder.own("report", [])  # it no longer describes the trials
        try:
            _attempt_all(plan, store, pool, plan.attempts - reused)
        finally:
            store.flush()
    folder.write_manifest("complete", **record)


def _attempt_all(plan: Plan, store: Trials, pool: Pool, total: int) -> None:
    done = 0
    suspects: list[ScanTask] = []

    def keep(task: ScanTask, result: list[Attempt] | Failure) -> None:
        nonlocal done
        if isinstance(result, Failure):
            result = [Attempt("error", error=result.cause)] * task.attempts
        store.add(task.rows(result))
        done += task.attempts
        show(done)

    def tasks() -> Iterator[ScanTask]:
        for task, code in plan.tasks(store):
            if isinstance(code, Failure):
                keep(task, Failure(f"the code was not made: {code.cause}"))
            else:
                yield task

    with progress_bar("Scanning", total) as show:
        for task, result in pool.map(run_attempts, tasks()):
            if isinstance(result, Failure):
                suspects.append(task)
            else:
                keep(task, result)
        for task, result in pool.map(run_attempts, (part for task in suspects for part in task.split())):
            keep(task, result)
