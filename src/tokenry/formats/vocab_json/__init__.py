"""vocab.json with merges.txt, which together hold a byte-level BPE model."""
