"""Matplotlib figures from DataFrames, in one style. Each takes an optional `ax` and returns it."""
