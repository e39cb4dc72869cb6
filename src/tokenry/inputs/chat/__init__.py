"""Chats to ids. Only a template's own text yields control tokens, so no message forges a turn.

`own` follows that text through a render, `sandbox` runs the template, `messages` prepares what it
is given, and `encoding` turns the result into ids.
"""
