"""PyTorch and Megatron read our shards."""

import json
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
import tokenizers

import tokenry
from tests.fixtures import chats

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.unsanitized

# Importing Megatron takes seconds and changes PyTorch's settings, so it has a process to itself.
READ_WITH_MEGATRON = """
import json, sys
from megatron.core.datasets.indexed_dataset import IndexedDataset

rows = []
for prefix in sys.argv[1:]:
    for mmap in True, False:
        dataset = IndexedDataset(prefix, mmap=mmap)
        assert dataset.document_indices.tolist() == list(range(len(dataset) + 1))
        rows.append([dataset[row].tolist() for row in range(len(dataset))])
print(json.dumps(rows))
"""


@pytest.fixture
def every_warning():
    """PyTorch gives some warnings only once in a process."""
    torch.set_warn_always(True)
    yield
    torch.set_warn_always(False)


@pytest.mark.filterwarnings("error", "ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("context", [None, "fork", "spawn"])
def test_rows_go_through_a_data_loader_into_an_embedding(gpt2, tmp_path, every_warning, context):
    tokenry.shard(gpt2, ["Hello world", "Hi there", "Good day"] * 2, tmp_path, eos=False)
    shards, mixed = tokenry.open_shards(tmp_path), tokenry.mix({tmp_path: 1})
    embedding = torch.nn.Embedding(gpt2.vocab_size, 2)
    workers = {"num_workers": 1, "multiprocessing_context": context} if context else {}
    datasets = [
        mixed.windows(2, position_ids=True)[:],
        shards,
        shards[:],
        shards.windows(2),
        gpt2.encode_batch(gpt2.decode_batch(shards)),
    ]
    for dataset in datasets[: 1 if context == "spawn" else None]:  # a spawn takes seconds
        batches = list(torch.utils.data.DataLoader(dataset, batch_size=3, **workers))
        ids = torch.cat([each["input_ids"] if type(each) is dict else each for each in batches])
        assert np.array_equal(ids.numpy(), list(shards))
        assert embedding(ids).shape == (6, 2, 2)


@pytest.fixture
def packed(smollm, tmp_path):
    tokenry.shard(smollm, chats.records(9, 4), tmp_path, chat=True, chat_template=chats.TEMPLATE)
    return tokenry.open_shards(tmp_path).packed(160, seed=0)


def tiny_model(vocab_size, attention="sdpa"):
    from transformers import AutoModelForCausalLM, LlamaConfig

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    # With large weights, what a token attends to shows in the loss.
    config = LlamaConfig(vocab_size=vocab_size, num_hidden_layers=2, initializer_range=1.0, **sizes)
    return AutoModelForCausalLM.from_config(config, attn_implementation=attention)


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("attention", ["eager", "sdpa"])
def test_packed_rows_give_the_loss_of_the_unpacked_chats(smollm, packed, attention):
    model = tiny_model(smollm.vocab_size, attention).requires_grad_(False)

    def total_loss(batches):
        return sum(model(**each, use_cache=False, num_items_in_batch=1).loss for each in batches)

    alone = []
    for ids, mask in map(chats.expected, chats.records(9, 4)):
        ids, mask = torch.tensor([ids]), torch.tensor([mask], dtype=bool)
        alone.append({"input_ids": ids, "labels": ids.where(mask, -100)})
    batches = list(torch.utils.data.DataLoader(packed, batch_size=2, num_workers=1))
    same = pytest.approx(total_loss(alone).item(), rel=1e-5)
    assert len(packed) < len(alone) and total_loss(batches).item() == same
    # Without the positions, a chat sees those before it.
    assert total_loss(each | {"position_ids": None} for each in batches).item() != same


def test_the_examples_loop_lowers_the_loss(smollm, packed):
    from examples.fine_tune import train

    first, *_, last = train(tiny_model(smollm.vocab_size), [packed[0]] * 3)
    assert last < first


@pytest.mark.skipif(not find_spec("megatron"), reason="megatron-core is not installed")
def test_megatrons_own_reader_finds_the_documents(real, texts, tmp_path):
    prefixes, expected = [], []
    for name in "gpt2", "mbert":  # whose ids are uint16 and int32
        options = {"format": "megatron", "eos": False, "allow_special": True}
        tokenry.shard(tokenry.load(real(name)), texts, tmp_path / name, **options)
        [file] = (tmp_path / name).glob("*.bin")
        prefixes.append(file.with_suffix(""))
        reference = tokenizers.Tokenizer.from_file(str(real(name)))
        expected += [[reference.encode(text, add_special_tokens=False).ids for text in texts]] * 2
    command = [sys.executable, "-c", READ_WITH_MEGATRON, *prefixes]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    assert json.loads(output.splitlines()[-1]) == expected
