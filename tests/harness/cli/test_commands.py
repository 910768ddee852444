import subprocess
import sys
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image

from harness.registry import BUILT_IN


def modules_loaded_by(code):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    return set(
        subprocess.run(
            [sys.executable, "-c", script], capture_output=True, text=True, check=True
        ).stdout.split()
    )


def test_help_loads_no_heavy_library():
    assert not modules_loaded_by("import harness.cli") & {"numpy", "pydantic", "pandas", "cv2", "torch"}


def test_listing_every_method_does_not_load_torch():
    assert "torch" not in modules_loaded_by("import harness; harness.catalogue()")


def test_list_names_every_method_and_explains_one(cli):
    words = set(cli("list").stdout.split())
    assert words >= {name for names in BUILT_IN.values() for name in names} | {"phone-720p", "quick"}
    assert "eta: 0.6" in cli("list", "artcoder").stdout


def test_generate_writes_a_code_that_reads_as_typed(cli):
    cli(
        "generate", "qart", "Привет 007", "--content", "builtin:cat", "--set", "level=M", "-o", "new/code.png"
    )
    barcode = zxingcpp.read_barcode(Image.open("new/code.png"))
    assert (barcode.bytes.decode(), barcode.extra["ECLevel"]) == ("Привет 007", "M")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["generate", "plian", "a", "-o", "c.png"], "did you mean 'plain'"),
        (["generate", "qart", "a", "-o", "c.png"], "qart needs a content picture"),
        (["generate", "plain", "a" * 99, "--set", "version=2", "-o", "c.png"], "too long for version 2"),
        (["generate", "plain", "a", "-o", "c.xyz"], "c.xyz"),
        (["run", "quik"], "did you mean 'quick'"),
        (["report", "nowhere"], "nowhere is not a run"),
    ],
)
def test_bad_input_gives_one_line_and_writes_nothing(cli, arguments, message):
    [line] = cli(*arguments, status=2).stderr.splitlines()
    assert message in line
    assert not list(Path().iterdir())


def test_no_output_takes_the_place_of_a_users_picture(cli):
    Image.new("RGB", (40, 40), "red").save("~me.png")
    before = Path("~me.png").read_bytes()
    cli("generate", "qart", "a", "--content", "~me.png", "-o", "./~me.png", status=2)
    cli("check", "--html", "~me.png", "other.png", status=2)
    assert Path("~me.png").read_bytes() == before
    assert "No QR code" in cli("check", ".", status=1).stdout
