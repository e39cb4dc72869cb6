"""From JSON Lines of chats to packed rows with labels, beside trl's preparation of a dataset."""

import json
import os
from functools import cache
from random import Random

import numpy

import tokenry
from benchmarks.checks import same_as, whole
from benchmarks.job import Job, memory, sample
from benchmarks.jobs.adapters import hub_id

LENGTH = 2048  # ids in a row
# The median characters of a message. A chat has one to three exchanges, and about 2 kB.
CHARACTERS = {"user": 150, "assistant": 600}


def chats(texts):
    """Cut the corpus into chats, whose messages have log-normal lengths."""
    random, text, at = Random(0), " ".join(texts), 0
    while at < len(text):
        messages = []
        for role in [*CHARACTERS] * random.randint(1, 3):
            size = 1 + int(CHARACTERS[role] * random.lognormvariate(0, 0.7))
            messages.append({"role": role, "content": text[at : at + size].strip() or "Yes."})
            at += size
        yield messages


def written(case):
    path = case.folder / "chats.jsonl"
    with open(path, "w", encoding="utf-8") as file:
        for messages in chats(case.texts):
            file.write(json.dumps({"messages": messages}, ensure_ascii=False) + "\n")
    return path


@cache
def load(name):
    return tokenry.load(hub_id(name))


def packed(tokenizer, path, **options):
    tokenry.shard(tokenizer, path, "out", chat=True, **options)
    return tokenry.open_shards("out").packed(LENGTH, seed=0, too_long="cut")


def with_tokenry(run):
    """Return each row with its chats' lengths. The time includes making every row once."""

    def prepare(tokenizer):
        rows = packed(tokenizer, run.input)
        for _ in rows:
            pass
        return rows

    rows, shards = run.time(prepare, load(run.tokenizer)), tokenry.open_shards("out")
    for index, row in enumerate(rows):
        yield row, [min(len(shards[number]), LENGTH) for number in rows.documents(index)]


@cache
def trainer(name, processes):
    """Return trl's trainer, which has picked its own marked copy of the model's template."""
    from datasets import Dataset
    from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM
    from trl import SFTConfig, SFTTrainer

    tokenizer = AutoTokenizer.from_pretrained(hub_id(name))
    sizes = {"hidden_size": 2, "intermediate_size": 2, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes))
    options = {"assistant_only_loss": True, "packing": True, "max_length": LENGTH}
    config = SFTConfig(use_cpu=True, bf16=False, dataset_num_proc=processes, **options)
    dataset = Dataset.from_list([{"messages": next(chats(["Hello"]))}])
    return SFTTrainer(model, config, train_dataset=dataset, processing_class=tokenizer)


def with_trl(run):
    """Return each row with its chats' lengths. The time leaves out padding and positions."""
    import datasets

    datasets.disable_progress_bars()
    processes = len(os.sched_getaffinity(0)) if run.library == "trl" else 1
    sft = trainer(run.tokenizer, processes if processes > 1 else None)

    def prepare():
        dataset = datasets.Dataset.from_json(str(run.input), cache_dir="cache")
        return sft._prepare_dataset(dataset, sft.processing_class, sft.args, True, None, "train")

    for row in run.time(prepare).with_format("numpy"):
        yield row, row["seq_lengths"]


def pack(run):
    """Return the ids and labels of a sample of the chats, sorted so that libraries compare."""
    found, end_of_turn = [], load(run.tokenizer).eos_id
    rows = list((with_tokenry if run.is_ours else with_trl)(run))
    for row, lengths in rows:
        ids, labels = row["input_ids"], row["labels"].copy()
        if not run.is_ours:
            labels[1:][ids[:-1] == end_of_turn] = -100  # trl also learns the line end after a turn
        parts = (numpy.split(each, numpy.cumsum(lengths))[:-1] for each in (ids, labels))
        found += zip(*parts, strict=True)
    run.notes["% full"] = 100 * sum(len(ids) for ids, _ in found) / (len(rows) * LENGTH)
    return sample(sorted(found, key=lambda chat: chat[0].astype("int64").tobytes()))


def peak_memory(run):
    """Shard and pack, note the peak of the largest worker, and return the number of chats."""
    import psutil

    def watch(size):
        for worker in psutil.Process().children():
            with open(f"/proc/{worker.pid}/status") as status:
                peak = memory(status.read(), "VmHWM")
            run.notes["MB in a worker"] = max(peak, run.notes.get("MB in a worker", 0))

    rows = run.time(packed, load(run.tokenizer), run.input, progress=watch)
    return rows.dropped + sum(len(rows.documents(index)) for index in range(len(rows)))


all_chats = whole(lambda case, count: count == sum(1 for _ in chats(case.texts)))
SIZES = ["smollm 6-times 2-cores", "smollm 60-times 2-cores"]
JOBS = [
    Job(
        "packed chats", pack, same_as("trl"), ["smollm 2-cores"], ["trl", "trl-serial"], 32, written
    ),
    Job("memory chats", peak_memory, all_chats, SIZES, [], 16, written),
]
