"""Ids back to text: a `run` of a `chain` of `steps` defines it, and `table` is the shortcut."""
