"""The report of a localize run."""
