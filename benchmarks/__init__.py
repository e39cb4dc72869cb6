"""Real tokenizers, their references and corpora, and the benchmark that runs peers on them."""
