"""Mistral's tekken JSON, which holds tiktoken's ranks and a block of special tokens."""
