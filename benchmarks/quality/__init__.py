"""Scores of quality, on the gold data in the tests' data folder. Nothing here is timed.

Each module prints its tables, as in `python -m benchmarks.quality.boundaries`.
"""
