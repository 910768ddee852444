"""The regression gate: a run held against a baseline."""
