"""Turn text into tokens and back, with the ids of the reference libraries."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from tokenry import forking as forking  # from here on, a fork waits for the imports below
from tokenry.errors import ArgumentError as ArgumentError
from tokenry.errors import ArgumentTypeError as ArgumentTypeError
from tokenry.errors import ConversionError as ConversionError
from tokenry.errors import DecodeError as DecodeError
from tokenry.errors import EncodeError as EncodeError
from tokenry.errors import FileError as FileError
from tokenry.errors import FormatError as FormatError
from tokenry.errors import MissingPackageError as MissingPackageError
from tokenry.errors import TokenryError as TokenryError
from tokenry.errors import TokenryWarning as TokenryWarning

# Each name's module is imported on first use, so a program pays only for what it calls.
_MODULES = {
    "Batch": "batch",
    "Chat": "inputs.chat.chat",
    "Chunk": "inputs.chunks",
    "Explanation": "tokens",
    "ModelInputs": "inputs.mapping",
    "Token": "tokens",
    "Tokenizer": "tokenizer",
    "load": "tokenizer",
    "train": "training",
    "EntropyLearner": "training.entropy.learner",
    "ValidTokens": "training.entropy.validity",
    "valid_token_score": "training.entropy.validity",
    "prune": "training.pruning",
    "embeddings": "training.embeddings",
    "Word": "text.words",
    "WordSplitter": "text.words",
    "words": "text.words",
    "word_spans": "text.words",
    "word_tokens": "text.words",
    "join_words": "text.words.joining",
    "SentenceStream": "text.sentence_stream",
    "sentences": "text.sentences",
    "sentence_spans": "text.sentences",
    "BoundaryModel": "text.boundaries.model",
    "load_boundaries": "text.boundaries.model",
    "train_boundaries": "text.boundaries.training",
    "graphemes": "text.graphemes",
    "grapheme_spans": "text.graphemes",
    "ngrams": "text.ngrams",
    "Lemma": "text.morphology",
    "Morpheme": "text.morphology",
    "join_morphemes": "text.morphology",
    "lemmatize": "text.morphology",
    "morphemes": "text.morphology",
    "join_letter": "text.morphology.letters",
    "split_letter": "text.morphology.letters",
    "Collocation": "text.multiwords",
    "collocations": "text.multiwords",
    "audit": "analysis.auditing",
    "choose": "analysis.choice",
    "compare": "analysis.comparison",
    "datasheet": "analysis.datasheets",
    "inspect": "analysis.inspection",
    "stats": "analysis.statistics",
    "mix": "corpus.shards.mixing",
    "open_shards": "corpus.shards.dataset",
    "shard": "corpus.shards.run",
    "verify_shards": "corpus.shards.verifying",
}

if TYPE_CHECKING:
    from tokenry.analysis.auditing import audit as audit
    from tokenry.analysis.choice import choose as choose
    from tokenry.analysis.comparison import compare as compare
    from tokenry.analysis.datasheets import datasheet as datasheet
    from tokenry.analysis.inspection import inspect as inspect
    from tokenry.analysis.statistics import stats as stats
    from tokenry.batch import Batch as Batch
    from tokenry.corpus.shards.dataset import open_shards as open_shards
    from tokenry.corpus.shards.mixing import mix as mix
    from tokenry.corpus.shards.run import shard as shard
    from tokenry.corpus.shards.verifying import verify_shards as verify_shards
    from tokenry.inputs.chat.chat import Chat as Chat
    from tokenry.inputs.chunks import Chunk as Chunk
    from tokenry.inputs.mapping import ModelInputs as ModelInputs
    from tokenry.text.boundaries.model import BoundaryModel as BoundaryModel
    from tokenry.text.boundaries.model import load_boundaries as load_boundaries
    from tokenry.text.boundaries.training import train_boundaries as train_boundaries
    from tokenry.text.graphemes import grapheme_spans as grapheme_spans
    from tokenry.text.graphemes import graphemes as graphemes
    from tokenry.text.morphology import Lemma as Lemma
    from tokenry.text.morphology import Morpheme as Morpheme
    from tokenry.text.morphology import join_morphemes as join_morphemes
    from tokenry.text.morphology import lemmatize as lemmatize
    from tokenry.text.morphology import morphemes as morphemes
    from tokenry.text.morphology.letters import join_letter as join_letter
    from tokenry.text.morphology.letters import split_letter as split_letter
    from tokenry.text.multiwords import Collocation as Collocation
    from tokenry.text.multiwords import collocations as collocations
    from tokenry.text.ngrams import ngrams as ngrams
    from tokenry.text.sentence_stream import SentenceStream as SentenceStream
    from tokenry.text.sentences import sentence_spans as sentence_spans
    from tokenry.text.sentences import sentences as sentences
    from tokenry.text.words import Word as Word
    from tokenry.text.words import WordSplitter as WordSplitter
    from tokenry.text.words import word_spans as word_spans
    from tokenry.text.words import word_tokens as word_tokens
    from tokenry.text.words import words as words
    from tokenry.text.words.joining import join_words as join_words
    from tokenry.tokenizer import Tokenizer as Tokenizer
    from tokenry.tokenizer import load as load
    from tokenry.tokens import Explanation as Explanation
    from tokenry.tokens import Token as Token
    from tokenry.training import train as train
    from tokenry.training.embeddings import embeddings as embeddings
    from tokenry.training.entropy.learner import EntropyLearner as EntropyLearner
    from tokenry.training.entropy.validity import ValidTokens as ValidTokens
    from tokenry.training.entropy.validity import valid_token_score as valid_token_score
    from tokenry.training.pruning import prune as prune
else:
    __all__ = sorted(
        [*_MODULES, *(name for name in globals() if name.endswith(("Error", "Warning")))]
    )

    def __getattr__(name):
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name not in _MODULES:
            raise AttributeError(f"module 'tokenry' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"tokenry.{_MODULES[name]}"), name)
        return value

    def __dir__():
        return __all__

    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        # In a module with a `__getattr__`, each look-up takes a reference to the module's dict.
        import_module("tokenry.native.sharing").lasting(globals())
