"""Labelled pictures: synthetic scenes to train on, and the sets that localizers are scored on."""
