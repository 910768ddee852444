"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def script_of(page):
    return "\n".join(
        code for kind, title, code in BLOCK.findall(page.read_text()) if kind == "python" and not title
    )


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if script_of(page)])
def test_a_pages_python_examples_run_from_an_empty_folder(write, name):
    for _, title, code in BLOCK.findall(PAGES[name].read_text()):
        if title:
            write(title, code)
    # As a file with no main guard, which is how people first write one.
    commands = [[write("example.py", script_of(PAGES[name]))]]
    commands += [["-m", "pytest", "-q", test] for test in Path().glob("test_*.py")]
    for command in commands:
        done = subprocess.run([sys.executable, *command], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files(name):
    text = BLOCK.sub("", PAGES[name].read_text())
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []
