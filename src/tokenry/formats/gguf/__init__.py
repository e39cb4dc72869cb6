"""GGUF, the format of llama.cpp: a header that holds the tokenizer, and then the weights."""
