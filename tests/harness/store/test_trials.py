import shutil

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.store.folder import RunFolder
from harness.store.trials import Trials

SCHEMA = pa.schema({"work": pa.string(), "trial": pa.int64(), "outcome": pa.string(), "method": pa.string()})


def fill(path, labels, trials, outcome="decoded"):
    """Make what is missing, and return how much that was."""
    store = Trials(
        RunFolder(path), SCHEMA, [{key: {"method": label} for key, label in labels.items()}], trials
    )
    store.reconcile()
    rows = [
        {"work": key, "trial": trial, "outcome": outcome, "method": label}
        for key, label in labels.items()
        for trial in store.missing(key, range(trials))
    ]
    store.add(rows)
    store.flush()
    return len(rows)


def stored(path):
    return sorted(
        pd.read_parquet(path / "trials")[["work", "method", "trial"]].itertuples(index=False, name=None)
    )


edits = st.tuples(
    st.dictionaries(st.sampled_from("abc"), st.sampled_from("xy"), min_size=1), st.integers(1, 4)
)


@given(st.lists(edits, min_size=1, max_size=5))
def test_after_any_edits_it_holds_exactly_what_is_asked_and_nothing_is_made_twice(tmp_path_factory, history):
    path = tmp_path_factory.mktemp("run")
    ever = set()
    for labels, trials in history:
        asked = {(key, trial) for key in labels for trial in range(trials)}
        assert fill(path, labels, trials) == len(asked - ever)
        assert stored(path) == sorted((key, labels[key], trial) for key, trial in asked)
        ever |= asked


def test_errors_are_retried(tmp_path):
    fill(tmp_path, {"a": "x"}, 3, "error")
    assert fill(tmp_path, {"a": "x"}, 3) == 3
    assert len(stored(tmp_path)) == 3


@pytest.mark.parametrize("folder", ["trials", ".shelf"])
def test_a_copy_left_by_a_crash_is_not_counted_twice(tmp_path, folder):
    fill(tmp_path, {"a": "x"}, 3)
    (tmp_path / folder).mkdir(exist_ok=True)
    shutil.copy(next((tmp_path / "trials").iterdir()), tmp_path / folder / "copy.parquet")
    assert fill(tmp_path, {"a": "x"}, 3) == 0
    assert len(stored(tmp_path)) == 3


def test_a_damaged_shard_is_made_again(tmp_path):
    fill(tmp_path, {"a": "x"}, 3)
    next((tmp_path / "trials").iterdir()).write_bytes(b"PAR1")
    assert fill(tmp_path, {"a": "x"}, 3) == 3
    assert len(stored(tmp_path)) == 3
