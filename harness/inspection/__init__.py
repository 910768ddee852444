"""What is in a finished picture: where its symbol lies, what it says, and what is wrong with it."""

from harness.inspection.cropping import as_code
from harness.inspection.documents import find_in_file
from harness.inspection.search import find_symbol
from harness.inspection.symbol import FoundSymbol

__all__ = ["FoundSymbol", "as_code", "find_in_file", "find_symbol"]
