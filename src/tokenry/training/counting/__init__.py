"""Counts the pieces of a text, which is all that most algorithms need to know of it."""
