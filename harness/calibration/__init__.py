"""Fit the simulated camera to real photos, and measure how far it then agrees with them."""
