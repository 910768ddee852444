"""A comparison for a terminal, a pull-request comment and a CI server."""

from collections import Counter
from xml.etree import ElementTree

import pandas as pd

from harness.terminal import printable
from reports.compare.checks import Check
from reports.compare.comparison import Comparison
from reports.document import Block, Paragraph, Table
from reports.formats import markdown_page

_MAX_ROWS = 40  # of each table; a pull-request comment holds 65,536 characters
_MAX_NAME = 200


def headline(comparison: Comparison) -> str:
    if comparison.passed:
        return f"Passed: no loss in {len(comparison.checks):,} checks"
    counts = Counter(check.verdict for check in comparison.failures)
    return "Failed: " + ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())


def comparison_blocks(comparison: Comparison) -> list[Block]:
    checks = comparison.checks
    blocks: list[Block] = [Paragraph(comparison.rule)]
    if comparison.changes:
        blocks.append(Paragraph(f"Changed: {'; '.join(comparison.changes[:_MAX_ROWS])}.", is_warning=True))
    sections = {
        "What failed": comparison.failures,
        "What got better": [check for check in checks if check.verdict == "better"],
        "Overall": [check for check in checks if check.verdict == "ok" and check.scope != "cell"],
    }
    for caption, listed in sections.items():
        if listed:
            shown = pd.DataFrame(map(_cells, listed[:_MAX_ROWS]))
            more = f" (the first {_MAX_ROWS} of {len(listed):,})" if len(listed) > _MAX_ROWS else ""
            blocks.append(Table("comparison", caption + more, shown, shown.loc[:, (shown != "").any()], 2))
    return blocks


def comparison_markdown(comparison: Comparison) -> str:
    return markdown_page(headline(comparison), comparison_blocks(comparison), level=3)


def comparison_junit(comparison: Comparison) -> str:
    counts = {"tests": str(len(comparison.checks)), "failures": str(len(comparison.failures))}
    suites = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(suites, "testsuite", counts, name="harness compare", errors="0")
    for check in comparison.checks:
        case = ElementTree.SubElement(suite, "testcase", classname=check.scope, name=printable(check.name))
        if check.failed:
            facts = ", ".join(
                f"{key} {text}" for key, text in _cells(check).items() if text and key != "what"
            )
            ElementTree.SubElement(case, "failure", type=check.verdict, message=facts).text = facts
    ElementTree.SubElement(suite, "system-out").text = "\n".join(
        map(printable, [comparison.rule, *comparison.changes])
    )
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True).decode() + "\n"


def _cells(check: Check) -> dict[str, str]:
    def score(value: float | None) -> str:
        return "" if value is None else f"{value:.3g} ms" if check.scope == "cpu" else f"{value:.1%}"

    is_score = check.scope != "cpu" and check.run is not None and check.baseline is not None
    return {
        "verdict": check.verdict,
        "what": check.name[:_MAX_NAME],
        "baseline": score(check.baseline),
        "run": score(check.run),
        "change": f"{100 * ((check.run or 0) - (check.baseline or 0)):+.1f}" if is_score else "",
        "p": "" if check.p_value is None else "<1e-9" if check.p_value < 1e-9 else f"{check.p_value:.2g}",
        "note": check.detail,
    }
