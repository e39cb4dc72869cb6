"""Units of text that need no vocabulary: graphemes, words, sentences, n-grams, morphemes."""
