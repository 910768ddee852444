"""The report of a scan run."""
