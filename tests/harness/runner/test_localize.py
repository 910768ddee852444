import json

import pytest
from PIL import Image

import harness

OWN = """
import harness

class Middle(harness.Localizer):
    def find(self, frame):
        if frame.shape == (40, 40):
            raise ValueError("too small")
        return [harness.Find(harness.rectangle(16, 16, 32, 32))]
"""


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    (tmp_path / "photos").mkdir()
    labels = {}
    for name, side, left in (("hit", 64, 16), ("miss", 64, 0), ("fault", 40, 0)):
        Image.new("L", (side, side), 200).save(tmp_path / "photos" / f"{name}.png")
        labels[f"{name}.png"] = {"category": name, "codes": [harness.rectangle(left, 16, 32, 32).tolist()]}
    (tmp_path / "photos" / "labels.json").write_text(json.dumps(labels))
    (tmp_path / "s.yaml").write_text(
        "datasets: [{photos: {path: photos}}]\nlocalizers: [own.py:Middle, zxing]\n"
        "require: {localizer: Middle, at_least: 60%}"
    )
    return tmp_path / "s.yaml"


def test_a_users_localizer_is_scored_and_its_fault_costs_one_result(scenario, tmp_path, capsys):
    run = harness.run(scenario, tmp_path / "run", workers=1)
    own = run.tables["precision_recall"].set_index("localizer").loc["Middle"]
    assert own[["precision", "recall", "f1", "accuracy", "code_f1"]].tolist() == [
        0.75,
        0.75,
        0.75,
        0.875,
        0.5,
    ]
    assert (run.errors, len(run.trials), len(run.unmet)) == (1, 6, 1)
    assert "too small" in (run.path / "report.html").read_text()
    assert harness.estimate(scenario, run.path, workers=1).attempts_stored == 5


def test_generated_images_and_the_published_table(tmp_path):
    scenario = {
        "paper": "dct-table-1",
        "datasets": [
            {"synthetic": {"images": 3, "quiet_modules": 4}},
            {"captured": {"trials": 2, "camera": "phone-480p"}},
        ],
        "localizers": ["lin", "dctnet"],
        "grid": {"long_side_px": [None, 400]},
        "decode": True,
    }
    run = harness.run(scenario, tmp_path / "run", workers=1)
    results = run.tables["precision_recall"].query("localizer == 'dctnet'")
    assert results["code_f1"].tolist() == [1] * 4
    assert results.query("dataset == 'captured'")["read_rate"].tolist() == [1, 1]
    assert run.tables["table_1"]["published_precision"].dropna().tolist() == [0.934]
    blocks = run.trials.query("dataset == 'synthetic'").filter(like="block_").sum(axis=1)
    assert set(blocks) == {64 * 64, 50 * 50}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("datasets: [synthtic]", r"s.yaml:2.*did you mean 'synthetic'"),
        ("datasets: [{photos: {path: absent}}]", "absent: no such file"),
        ("datasets: [synthetic, synthetic]", "give one of them a `label`"),
        ("datasets: [pages]\ngrid: {jpeg_quality: [50, 101]}", r"s.yaml:3.*jpeg_quality is 101"),
        ("datasets:\n- captured:\n    grid: {distance: [1]}", r"s.yaml:4.*distance_cm"),
        ("datasets: [pages]\nrequire: {of: code_f2, at_least: 0.5}", "did you mean 'code_f1'"),
        ("datasets: [pages]\npaper: dct-table", "did you mean 'dct-table-1'"),
    ],
)
def test_a_bad_scenario_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "s.yaml").write_text(f"localizers: [lin]\n{text}")
    with pytest.raises(harness.InputError, match=message):
        harness.run(tmp_path / "s.yaml", tmp_path / "run")
    assert not (tmp_path / "run").exists()
