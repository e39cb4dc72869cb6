"""What compiled code shares: C types, memory, UTF-8, hash tables, a heap, a trie and BPE's loop.

A `.pxd` declares C structs and classes for other modules, and holds the small functions that must
be inlined into their callers. Nothing here checks bounds, so each function says what it relies on.
"""

from tokenry.native.wide import prefer_wide

prefer_wide(__path__)
