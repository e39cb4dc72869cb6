"""The fast path: documents are divided among workers, and each serves snippets from its cache."""
