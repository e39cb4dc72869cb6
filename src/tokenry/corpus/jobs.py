"""A portion's documents in jobs, each of which is one thread's work for a few milliseconds."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from msgspec.structs import replace

from tokenry.corpus.corpus import Portion, parsed, read_slice
from tokenry.corpus.items import (
    LONG_RECORD,
    Block,
    LongDocument,
    RawBlock,
    Texts,
    with_long_documents,
)
from tokenry.corpus.options import ChatReading
from tokenry.corpus.readers.slices import Slice
from tokenry.errors import TokenryError
from tokenry.native.views import TextViews
from tokenry.parts import recut
from tokenry.progress import ProgressCallback
from tokenry.unicode import well_formed

# Small jobs end together, and large ones take less of the GIL. So they grow as a portion goes on.
SMALLEST, LARGEST = 3 << 18, 7 << 19  # bytes after which a job takes no further block
GROWTH = 16  # a job has about this many times less than came before it
TINY = 1 << 13  # bytes that are parsed as they are read; threads would only fight for the GIL

FindCut = Callable[[str], int]  # gives the last safe cut in a text, or 0


@dataclass
class Job:
    """Some blocks of whole documents or else, alone, a block with one passage of a long document.

    A passage lies between safe cuts. It `opens` its document if it is the first, and `closes` it if
    it is the last. `slices` has the number of each block's slice in the portion. A portion's jobs
    fall into consecutive groups, such as one for each shard, and `group` is the number of this one.
    """

    blocks: list[Block] = field(default_factory=list)
    slices: list[int] = field(default_factory=list)
    opens: bool = True
    closes: bool = True
    group: int = 0

    def texts(self) -> Texts:
        """Return the texts of all the blocks together."""
        contents = [block.contents for block in self.blocks]
        if len(contents) == 1:
            return contents[0]
        if all(isinstance(each, list) for each in contents):
            return list(chain.from_iterable(contents))
        texts = TextViews()
        for each in contents:
            if isinstance(each, list):
                for text in each:
                    texts.append(well_formed(text).encode())
            else:
                texts.add_all(each)
        return texts


# A job as it is read: without its blocks, which are beside it and may have yet to be parsed.
RawJob = tuple[Job, list[Block | RawBlock]]


def raw_jobs(
    portion: Portion,
    find_cut: FindCut,
    progress: ProgressCallback,
    job_size: int | None = None,
    group_size: int | None = None,
) -> Generator[RawJob, None, None]:
    """Read a portion as jobs of about `job_size` bytes, or by default of a size that grows.

    A group ends with the block that takes it past `group_size`. The input alone decides where
    jobs and groups end.
    """
    job, blocks = Job(), list[Block | RawBlock]()
    total = in_job = in_group = group = 0
    try:
        for number, block, opens, closes in _blocks(portion, find_cut, progress, job_size):
            if opens and group_size and in_group > group_size:
                group, in_group = group + 1, 0
            if blocks and (group != job.group or not closes):
                yield job, blocks
                job, blocks, in_job = Job(), [], 0
            job.opens, job.closes, job.group = opens, closes, group
            job.slices.append(number)
            blocks.append(block)
            size = block.size
            total, in_job, in_group = total + size, in_job + size, in_group + size
            is_full = in_job >= (job_size or min(max(total // GROWTH, SMALLEST), LARGEST))
            if is_full or not (opens and closes):
                yield job, blocks
                job, blocks, in_job = Job(), [], 0
    except TokenryError:
        if blocks:  # which may hold an earlier fault
            yield job, blocks
        raise
    if blocks:
        yield job, blocks


def parse_job(raw: RawJob, portion: Portion) -> Job:
    """Give a job its blocks, parsed and checked."""
    job, blocks = raw
    for number, block in zip(job.slices, blocks, strict=True):
        job.blocks.append(parsed(block, portion.slices[number], portion.reading))
        job.blocks[-1].characters  # noqa: B018 (it is counted now, so that threads share that too)
    return job


def _blocks(
    portion: Portion, find_cut: FindCut, progress: ProgressCallback, job_size: int | None
) -> Iterator[tuple[int, Block | RawBlock, bool, bool]]:
    """Give each block after the number of its slice, and with whether it opens and closes."""
    may_divide = not isinstance(portion.reading, ChatReading)
    for number, slice in enumerate(portion.slices):
        if isinstance(slice, Slice):
            slice = replace(slice, is_shared=True)
        for item in read_slice(slice, portion.reading, progress):
            parts: Iterable[Block | RawBlock | LongDocument] = [item]
            # Only a long record makes a block this large.
            if may_divide and not isinstance(item, LongDocument) and item.size > 2 * LONG_RECORD:
                block = parsed(item, slice, portion.reading)
                faults = Block(block.file, [], [], block.skipped, block.newlines)
                parts = [faults, *with_long_documents(Block(block.file, block.texts, block.lines))]
            elif isinstance(item, RawBlock) and item.size < TINY:
                parts = [parsed(item, slice, portion.reading)]
            for part in parts:
                if isinstance(part, LongDocument):
                    passages = _passages(part.parts, find_cut, job_size or SMALLEST)
                    for index, (text, is_last) in enumerate(passages):
                        yield number, Block(part.file, [text], part.lines), index == 0, is_last
                else:
                    yield number, part, True, True


def _passages(parts: Iterable[str], find_cut: FindCut, least: int) -> Iterator[tuple[str, bool]]:
    """Give a document in passages of at least `least` characters, and then its last one."""
    held = ""
    for text, is_last in recut(parts, find_cut):
        held += text
        if is_last or len(held) >= least:
            yield held, is_last
            held = ""
