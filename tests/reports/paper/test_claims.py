"""How a claim becomes a verdict."""

import pandas as pd
import pytest

from reports.paper.claims import Claim, trend


@pytest.mark.parametrize(
    ("holds", "verdict"),
    [
        ({}, "not tested"),
        ({"zxing": True, "zbar": True}, "reproduced"),
        ({"zxing": True, "zbar": False}, "partly: not for zbar"),
        ({"zxing": False}, "not reproduced"),
    ],
)
def test_a_verdict_names_the_cases_that_fail(holds, verdict):
    assert Claim("", "", holds).verdict == verdict


def test_a_trend_needs_a_net_change_and_no_step_back_beyond_its_slack():
    assert trend(pd.Series([1, 3, 2.9, 5]), 1, slack=0.2) and trend(pd.Series([5, 2, 2]), -1)
    assert not trend(pd.Series([1, 3, 2, 5]), 1, slack=0.2) and not trend(pd.Series([2, 2]), 1)
