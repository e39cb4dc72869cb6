"""A model's known words and character variants, as compiled code looks them up."""

from itertools import compress

import cython
from cython.cimports.tokenry.engine.buffer import Buffer
from cython.cimports.tokenry.engine.native import u32, u32p
from cython.cimports.tokenry.engine.trie import Trie

from tokenry.text.boundaries.model import BoundaryModel

PLANE = cython.declare(cython.const[u32], 0x10000)


@cython.final
@cython.cclass
class Lexicon:
    """The trie's values index `costs` and `tags`. Its keys are spelled in `readings`.

    For sentences, the words with a tag are abbreviations, and `endings` has them backwards.
    """

    def __init__(self, model: BoundaryModel) -> None:
        words = model.lexicon.split("\n")
        self.trie = Trie(words)
        abbreviations = compress(words, model.tags if model.unit == "sentences" else b"")
        self.endings = Trie([word[::-1] for word in abbreviations])
        self.model = model  # which keeps the next two alive
        costs: bytes = model.costs
        tags: bytes = model.tags
        self.costs, self.tags = costs, tags
        self.readings = Buffer(cython.sizeof(u32))
        readings: u32p = cython.cast(u32p, self.readings.fill(PLANE, 0))
        code: u32
        for code in range(PLANE):
            readings[code] = code
        for variant, usual in model.variants.items():
            if 0 <= variant < PLANE:
                readings[variant] = usual & 0x1FFFFF
