"""Fine-tune SmolLM2 for a few steps from packed shards: `python examples/fine_tune.py [CHATS]`.

CHATS is a file of chats; without one, the model learns some sums. It needs transformers and
PyTorch, downloads about 270 MB, and takes about a minute on two cores.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from transformers import AutoModelForCausalLM

import tokenry

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LENGTH, STEPS = 256, 8


def sums():
    for a in range(1, 10):
        for b in range(1, 10):
            yield [
                {"role": "user", "content": f"What is {a} plus {b}?"},
                {"role": "assistant", "content": f"Arr, that be {a + b}, matey!"},
            ]


def train(model, rows, steps=STEPS):
    """Take a step for each of the first rows, and give its loss."""
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
    model.train()
    for batch in torch.utils.data.DataLoader(rows[:steps], batch_size=1):
        # With no attention mask and no cache, transformers keeps chats apart by their positions.
        loss = model(**batch, use_cache=False).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        yield loss.item()


def main():
    tok = tokenry.load(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    with TemporaryDirectory() as folder:
        tokenry.shard(tok, Path(sys.argv[1]) if sys.argv[1:] else sums(), folder, chat=True)
        rows = tokenry.open_shards(folder).packed(LENGTH, seed=0, too_long="cut")
        print(rows)
        for step, loss in enumerate(train(model, rows), 1):
            print(f"step {step}: loss {loss:.3f}")

    question = [{"role": "user", "content": "What is 12 plus 3?"}]
    prompt = torch.tensor([tok.encode_chat(question, add_generation_prompt=True)])
    ids = model.eval().generate(prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=20)
    print(tok.decode(ids[0, prompt.shape[1] :].tolist()))


if __name__ == "__main__":
    main()
