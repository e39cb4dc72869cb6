"""tiktoken's rank files, and the named encodings that are stored in them."""
