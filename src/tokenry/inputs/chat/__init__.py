"""Turns chats into ids. Only a template's own text gives control tokens, so none can be forged.

`messages` prepares what a template is given, and `sandbox` renders it. `trust` tracks which
characters of the result the template wrote itself, and `encoding` turns the result into ids.
"""
