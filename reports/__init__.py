"""Stored trials turned into tables, plots and pages. A report never repeats an experiment."""
