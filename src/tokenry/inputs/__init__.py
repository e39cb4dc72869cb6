"""Turns ids into what a model takes: rows with a template, windows, padding, chats and chunks.

Calling a tokenizer starts in `call`. It encodes the `samples`, truncates them into `windows`, and
lays those out in a `grid` of `rows`. The result is a `mapping`, whose look-ups each read one `row`.
"""
