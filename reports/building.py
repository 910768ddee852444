"""The report of a run, whatever its kind."""

import importlib

from harness.store.folder import RunFolder
from reports.document import Report

_PAGES = {"scan": "reports.scan.page", "localize": "reports.localize.page"}


def build_report(folder: RunFolder) -> Report:
    return importlib.import_module(_PAGES[folder.manifest()["scenario"]["kind"]]).build_report(folder)
