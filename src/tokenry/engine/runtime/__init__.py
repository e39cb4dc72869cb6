"""The fast path: documents are divided among workers, and each serves snippets from its cache."""

from tokenry.native.wide import prefer_wide

prefer_wide(__path__)
