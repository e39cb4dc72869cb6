"""A corpus as ids in files that a training loop can memory-map: writing, checking and opening."""
