"""Finding a tokenizer's files: in a folder, on the Hugging Face Hub, or at tiktoken's addresses."""
