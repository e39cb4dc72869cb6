"""Text to ids: a spec's compiled steps, and the workers that calls borrow to run them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.tokenry.engine.cuts.scanner import Source, Sources
from cython.cimports.tokenry.engine.pipeline.workspace import IS_FIXED, Workspace
from cython.cimports.tokenry.engine.runtime.cache import Cache
from cython.cimports.tokenry.engine.runtime.documents import Documents, Job, job_at, view
from cython.cimports.tokenry.engine.runtime.options import CallOptions, SpecialTokens
from cython.cimports.tokenry.engine.runtime.results import Result
from cython.cimports.tokenry.engine.runtime.worker import Worker
from cython.cimports.tokenry.native.buffer import Buffer, numbers, room
from cython.cimports.tokenry.native.lists import listed
from cython.cimports.tokenry.native.pool import Pool
from cython.cimports.tokenry.native.strings import Strings
from cython.cimports.tokenry.native.types import isize

from tokenry.engine.runtime.cache import MAX_BITS
from tokenry.engine.runtime.tables import Tables
from tokenry.errors import EncodeError
from tokenry.native.cores import thread_count

# Up to this many characters a call keeps the GIL: to give it up would cost more than the work.
KEEPS_GIL = cython.declare(cython.const[isize], 2048)
# Past this many, a text is large: a cache grows for it beforehand, and a single one is run as a
# batch, which Ctrl-C can stop between jobs.
LONG = cython.declare(cython.const[isize], 1 << 19)
CHARACTERS_PER_NEW_SNIPPET = cython.declare(cython.const[isize], 200)  # in most large texts


@cython.final
@cython.cclass
class Encoder:
    """Gives ids or, if `aligned`, records of ids with their spans. Safe across threads.

    Each worker's cache has at most `2 ** cache_bits` slots.
    """

    def __init__(
        self, tables: Tables, *, aligned: bool = False, cache_bits: int = MAX_BITS
    ) -> None:
        self.pipeline, self.scanner, self.prepared = (
            tables.pipeline,
            tables.scanner,
            tables.prepared,
        )
        self.plain_words = None if aligned else tables.plain_words
        self.special_tokens = SpecialTokens(tables.special, tables.size)
        self.byte_level, self.aligned, self.cache_bits = tables.byte_level, aligned, cache_bits
        self.before, self.after = [self.template_values(ids) for ids in tables.template]
        self.trimmed, self.keeps_prefix = tables.trimmed if aligned else 0, tables.keeps_prefix
        self.nothing = Buffer(4)
        self.idle = Pool()
        self.caches = 0
        if self.prepared is not None:  # so that the first call is as quick as the others
            self.idle.put(self.new_worker(self.new_cache()))

    def template_values(self, ids: list[int]) -> Buffer:
        return numbers([n for id in ids for n in (id | IS_FIXED, 0, 0)] if self.aligned else ids)

    def encode(
        self, text: object, add_special_tokens: object, allow_special: object, on_unknown: object
    ) -> list[int]:
        return self.encode_one(text, add_special_tokens, allow_special, on_unknown, False)

    def count(
        self, text: object, add_special_tokens: object, allow_special: object, on_unknown: object
    ) -> int:
        return self.encode_one(text, add_special_tokens, allow_special, on_unknown, True)

    def encode_one(
        self,
        text: object,
        add_special_tokens: object,
        allow_special: object,
        on_unknown: object,
        counts: cython.bint,
    ) -> Any:
        """The ids of one text or, if it `counts`, their number."""
        source = cython.declare(Source)
        held: str = view(text, self.byte_level, cython.address(source))  # noqa: F841
        if source.length > LONG:
            options = self.special_tokens.options(add_special_tokens, allow_special, on_unknown)
            result: Result = self.encode_batch([text], options, 1, Result)
            return result.ids.length if counts else listed(result.ids, 0, result.ids.length)
        usual: cython.int = _usual(add_special_tokens, allow_special, on_unknown)
        worker: Worker = self.take()
        try:
            # Without a GIL, threads would contend for the reference counts of the shared options.
            if not usual or usual != worker.usual:
                options = self.special_tokens.options(add_special_tokens, allow_special, on_unknown)
                self.set_options(worker, options)
                worker.usual = usual
            _encode(worker, cython.address(source), 1, source.length, None)
            return (
                worker.output.length if counts else listed(worker.output, 0, worker.output.length)
            )
        finally:
            self.give_back(worker)

    def encode_batch(
        self,
        texts: Iterable[object],
        options: CallOptions,
        threads: int | None,
        make_result: Callable[[int], Result],
        opens: bool = True,
        closes: bool = True,
    ) -> Result:
        """Unless it `opens` and `closes`, the batch is part of a document, between safe cuts."""
        documents: Documents = Documents(texts, self.scanner, self.byte_level, opens, closes)
        result: Result = make_result(documents.size // 2)
        room(result.ends, documents.count)
        jobs: isize = documents.jobs.length
        threads = thread_count(threads) if jobs > 1 or threads is not None else 1
        if threads == 1 or jobs <= 1:
            self.run_here(documents, options, result)
        else:
            from tokenry.engine.runtime.collector import Collector
            from tokenry.engine.runtime.threads import share

            stopped: list[bool] = []
            each: isize = documents.size // min(threads, jobs)
            run = partial(self.run_job, documents, each, options, Collector(result), stopped)
            share(run, jobs, threads, stopped)
        result.finish()
        return result

    def run_here(self, documents: Documents, options: CallOptions, result: Result) -> cython.int:
        """Whole ids go straight into the result, as one job: the GIL can be slow to get back."""
        worker: Worker = self.borrow(options)
        own_output, own_ends = worker.output, worker.ends
        try:
            self.expect(worker, documents.size)
            if not self.aligned and result.ids.itemsize == 4:
                worker.output, worker.ends = result.ids, result.ends
                _run(worker, documents, Job(0, documents.count, 0, -1), None)
            else:
                for number in range(documents.jobs.length):
                    _run(worker, documents, job_at(documents, number), result)
                    PyErr_CheckSignals()
        finally:
            worker.output, worker.ends = own_output, own_ends
            self.give_back(worker)
        return 0

    def run_job(
        self,
        documents: Documents,
        each: isize,
        options: CallOptions,
        collector: Any,
        stopped: list[bool],
        number: int,
    ) -> None:
        """Run one job of several, on any thread. Each thread gets about `each` characters."""
        worker: Worker = self.borrow(options)
        worker.work.stopped = stopped
        try:
            self.expect(worker, each)
            _run(worker, documents, job_at(documents, number), None)
            output = worker.output, worker.ends
            worker.output = worker.ends = None  # which are the collector's now, whatever happens
            worker.output, worker.ends = collector.add(number, output)
        finally:
            self.give_back(worker)

    def expect(self, worker: Worker, characters: isize) -> cython.int:
        """Grow a cache for a large text. That is cheaper now than when it is full of that text."""
        if characters > LONG:
            known: isize = 0 if self.prepared is None else self.prepared.length
            with cython.nogil:
                worker.cache.reserve(known + characters // CHARACTERS_PER_NEW_SNIPPET)
        return 0

    def new_worker(self, cache: Cache) -> Worker:
        work: Workspace = Workspace()
        work.aligned, work.trimmed, work.keeps_prefix = (
            self.aligned,
            self.trimmed,
            self.keeps_prefix,
        )
        return Worker(self.pipeline, self.scanner, cache, work, self.plain_words)

    def prepare(self, snippets: Strings) -> Buffer:
        """Have the first caches start with these snippets, and return the slots that hold them."""
        worker: Worker = self.borrow(self.special_tokens.options(False, False, "skip"))
        worker.learn(snippets)
        worker.misses.forget(worker.cache)
        self.prepared = worker.cache.whole_slots()
        self.give_back(worker)
        return self.prepared

    def new_cache(self) -> Cache:
        """Filling a cache takes milliseconds, so only those that will be kept start full."""
        with cython.critical_section(self):
            self.caches += 1
            is_kept: cython.bint = self.caches <= self.idle.size
        return Cache(self.cache_bits, self.prepared if is_kept else None)

    def borrow(self, options: CallOptions) -> Worker:
        worker: Worker = self.take()
        self.set_options(worker, options)
        return worker

    def take(self) -> Worker:
        """A worker for this call alone, which still has the options of its last call."""
        worker: Worker = cython.cast(Worker, self.idle.take())
        if worker is None:
            worker = self.new_worker(self.new_cache())
        worker.output.length = worker.ends.length = 0
        worker.work.stopped = None
        return worker

    def set_options(self, worker: Worker, options: CallOptions) -> cython.int:
        worker.usual = 0
        if (
            worker.permissions is not options.permissions
            or worker.work.skip_unknown != options.skip_unknown
        ):
            worker.misses.forget(worker.cache)
            worker.permissions = options.permissions
            worker.work.permissions, worker.work.skip_unknown = (
                options.permissions,
                options.skip_unknown,
            )
        if options.before is not None:
            worker.before, worker.after = options.before, options.after
        elif options.add_special_tokens:
            worker.before, worker.after = self.before, self.after
        else:
            worker.before = worker.after = self.nothing
        return 0

    def give_back(self, worker: Worker) -> cython.int:
        if worker.output is None:
            return 0
        if worker.is_oversized():
            worker.misses.forget(worker.cache)
            worker = self.new_worker(worker.cache)
        self.idle.put(worker)
        return 0


@cython.cfunc
@cython.inline
def _usual(add_special_tokens: object, allow_special: object, on_unknown: object) -> cython.int:
    """A number from 1 to 4 for each of the usual sets of options, and 0 for any other."""
    if type(add_special_tokens) is bool and type(allow_special) is bool and on_unknown == "error":
        return 1 + (add_special_tokens is True) + 2 * (allow_special is True)
    return 0


@cython.cfunc
def _run(worker: Worker, documents: Documents, job: Job, result: Result | None) -> cython.int:
    memory: Buffer = documents.sources(job)
    sources: Sources = cython.cast(Sources, memory.data)
    count: isize = memory.length
    return _encode(worker, sources, count, documents.size + count, result)


@cython.cfunc
@cython.inline
def _encode(
    worker: Worker, sources: Sources, count: isize, size: isize, result: Result | None
) -> cython.int:
    """Encode into the worker's output, and from there into `result` if there is one."""
    try:
        if size <= KEEPS_GIL:
            _encode_into(worker, sources, count, result)
        else:
            with cython.nogil:
                _encode_into(worker, sources, count, result)
    except EncodeError:  # the misses were sorted, so it may not be about the first that has one
        worker.misses.encode(worker.pipeline, worker.cache, False)
        raise
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _encode_into(
    worker: Worker, sources: Sources, count: isize, result: Result | None
) -> cython.int:
    worker.encode(sources, count)
    if result is not None:
        result.fill(result.make_room(worker.output, worker.ends), worker.output, worker.ends)
        worker.output.length = worker.ends.length = 0
    return 0
