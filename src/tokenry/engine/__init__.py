"""Compiles a spec, and runs it. Other packages come in through `engine.py` alone.

`compiling` turns a spec into tables. `pipeline` defines the ids. `cuts` proves where a text may be
divided without changing them, and `runtime` uses those places to serve most of a text from a cache.
`decoding` goes back to text, and `sampling` gives other spellings than the best.
"""
