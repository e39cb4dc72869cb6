"""Words, by tables of rules: tables -> program -> lexer -> scanner, behind a splitter."""

from tokenry.text.word import Word
from tokenry.text.words.splitter import WordSplitter, word_spans, word_tokens, words

__all__ = ["Word", "WordSplitter", "word_spans", "word_tokens", "words"]
