"""The interfaces of tiktoken, sentencepiece and transformers over a Tokenizer."""
