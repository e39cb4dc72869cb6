"""The few steps to which every normalizer and splitter is lowered."""
