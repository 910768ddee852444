"""Turns a scenario into stored trials, on all cores."""
