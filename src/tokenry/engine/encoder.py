"""Text to ids: a spec's compiled steps, and the workers that calls borrow to run them."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.tokenry.engine.buffer import Buffer, push
from cython.cimports.tokenry.engine.cache import Cache
from cython.cimports.tokenry.engine.documents import Documents, view
from cython.cimports.tokenry.engine.native import isize, u32, u32p
from cython.cimports.tokenry.engine.options import Gates, Options
from cython.cimports.tokenry.engine.pipeline import Pipeline
from cython.cimports.tokenry.engine.results import Result
from cython.cimports.tokenry.engine.scanner import Scanner, Source, Sources
from cython.cimports.tokenry.engine.work import IS_FIXED
from cython.cimports.tokenry.engine.worker import Worker

from tokenry.engine.cache import MAX_BITS
from tokenry.engine.cuts import Cuts
from tokenry.engine.fragments import Fragments
from tokenry.engine.lowering import Stages
from tokenry.spec import Spec

# Up to this many characters a call keeps the GIL: to give it up would cost more than the work.
BRIEF = cython.declare(cython.const[isize], 2048)
# Past this many, a single text is a batch of one, which Ctrl-C can stop between jobs.
LONG = cython.declare(cython.const[isize], 1 << 19)


@cython.final
@cython.cclass
class Encoder:
    """Gives ids or, if `aligned`, records of ids with their spans. Safe across threads.

    It cuts where `cuts` says, and each worker's cache has at most `2 ** cache_bits` slots.
    """

    scanner = cython.declare(Scanner, visibility="readonly")
    gates = cython.declare(Gates, visibility="readonly")
    pipeline: Pipeline
    fragments: Any  # Fragments, or None
    byte_level: cython.bint
    aligned: cython.bint
    trimmed: u32
    keeps_prefix: cython.bint
    cache_bits: cython.int
    before: Buffer
    after: Buffer
    nothing: Buffer
    idle: list[Worker]

    def __init__(
        self,
        spec: Spec,
        stages: Stages,
        cuts: Cuts,
        *,
        aligned: bool = False,
        cache_bits: int = MAX_BITS,
    ) -> None:
        size = max([len(spec.model.tokens)] + [token.id + 1 for token in spec.added])
        steps = stages.steps()
        if not aligned and (fragment_cuts := getattr(stages.model, "fragment_cuts", None)):
            self.fragments = Fragments(stages.model, fragment_cuts)
            steps.insert(-1, self.fragments)
        self.pipeline = Pipeline(steps)
        self.scanner = Scanner(cuts, cuts.indents, cuts.leads)
        self.gates = Gates(spec, size)
        self.byte_level, self.aligned, self.cache_bits = stages.byte_level, aligned, cache_bits
        self.before, self.after = [self.template_words(ids) for ids in spec.template.around()]
        self.trimmed = ord(stages.space()) if aligned and spec.template.trims else 0
        self.keeps_prefix = all(trim.add_prefix_space for trim in spec.template.trims)
        self.nothing = Buffer(4)
        self.idle = []

    def template_words(self, ids: list[int]) -> Buffer:
        words: Buffer = Buffer(4)
        for id in ids:
            for word in (id | IS_FIXED, 0, 0) if self.aligned else (id,):
                cython.cast(u32p, push(words))[0] = word
        return words

    def encode(
        self, text: object, add_special_tokens: object, allow_special: object, on_unknown: object
    ) -> list[int]:
        return self.encode_one(text, add_special_tokens, allow_special, on_unknown, False)

    def count(
        self, text: object, add_special_tokens: object, allow_special: object, on_unknown: object
    ) -> int:
        return self.encode_one(text, add_special_tokens, allow_special, on_unknown, True)

    @cython.cfunc
    def encode_one(
        self,
        text: object,
        add_special_tokens: object,
        allow_special: object,
        on_unknown: object,
        counts: cython.bint,
    ) -> Any:
        """The ids of one text or, if it `counts`, their number."""
        options: Options = self.gates.options(add_special_tokens, allow_special, on_unknown)
        source = cython.declare(Source)
        held: str = view(text, self.byte_level, cython.address(source))  # noqa: F841
        if source.length > LONG:
            result: Result = self.encode_batch([text], options, 1, Result)
            return result.ids.length if counts else self.listed(result.ids)
        worker: Worker = self.borrow(options)
        try:
            if source.length <= BRIEF:
                worker.encode(cython.address(source), 1)
            else:
                with cython.nogil:
                    worker.encode(cython.address(source), 1)
            return worker.output.length if counts else self.listed(worker.output)
        finally:
            self.give_back(worker)

    def encode_batch(
        self,
        texts: Iterable[object],
        options: Options,
        threads: int,
        make_result: Callable[[int], Result],
        opens: bool = True,
        closes: bool = True,
    ) -> Result:
        """Unless it `opens` and `closes`, the batch is part of a document, between safe cuts."""
        documents: Documents = Documents(texts, self.scanner, self.byte_level)
        sources: Sources = cython.cast(Sources, documents.sources.data)
        if documents.sources.length:
            sources[0].opens, sources[documents.sources.length - 1].closes = opens, closes
        result: Result = make_result(documents.size // 2)
        spare: list[tuple[Buffer, Buffer]] = []
        run = partial(self.run_job, documents, options, spare)
        if threads == 1 or len(documents.jobs) < 2:
            _gather(result, map(run, documents.jobs), spare)
        else:
            pool = ThreadPoolExecutor(threads)
            try:
                _gather(result, pool.map(run, documents.jobs), spare)
            finally:
                pool.shutdown(cancel_futures=True)
        result.finish()
        return result

    def run_job(
        self,
        documents: Documents,
        options: Options,
        spare: list[tuple[Buffer, Buffer]],
        job: tuple[int, int],
    ) -> tuple[Buffer, Buffer]:
        """The job's words and its documents' ends. The worker gets `spare` buffers in exchange."""
        first: isize = job[0]
        count: isize = job[1] - first
        worker: Worker = self.borrow(options)
        try:
            with cython.nogil:
                worker.encode(cython.cast(Sources, documents.sources.data) + first, count)
            output = worker.output, worker.ends
            worker.output, worker.ends = spare.pop() if spare else (Buffer(4), Buffer(8))
            return output
        finally:
            self.give_back(worker)

    @cython.cfunc
    def hire(self, cache: Cache) -> Worker:
        worker: Worker = Worker(self.pipeline, self.scanner, cache, self.aligned)
        worker.work.trimmed, worker.work.keeps_prefix = self.trimmed, self.keeps_prefix
        if self.fragments:
            self.fragments.equip(worker.work, max(self.cache_bits - 2, 1))
        return worker

    @cython.cfunc
    def borrow(self, options: Options) -> Worker:
        """The GIL makes this atomic. Unlike a lock, it leaves nothing held across a `fork`."""
        worker: Worker = self.idle.pop() if self.idle else self.hire(Cache(self.cache_bits))
        worker.work.gate, worker.work.skip_unknown = options.gate, options.skip_unknown
        worker.before = self.before if options.add_special_tokens else self.nothing
        worker.after = self.after if options.add_special_tokens else self.nothing
        worker.output.length = worker.ends.length = 0
        return worker

    @cython.cfunc
    def give_back(self, worker: Worker) -> cython.int:
        if worker.is_bloated():
            worker = self.hire(worker.cache)
        self.idle.append(worker)
        return 0

    @cython.cfunc
    def listed(self, ids: Buffer) -> list[int]:
        result: list[int] = PyList_New(ids.length)
        index: isize
        for index in range(ids.length):
            integer: object = cython.cast(u32p, ids.data)[index]
            Py_INCREF(integer)
            PyList_SET_ITEM(result, index, integer)
        return result


def _gather(
    result: Result, outputs: Iterable[tuple[Buffer, Buffer]], spare: list[tuple[Buffer, Buffer]]
) -> None:
    words: Buffer
    ends: Buffer
    for words, ends in outputs:
        with cython.nogil:
            result.extend(words, ends)
        spare.append((words, ends))
        PyErr_CheckSignals()
