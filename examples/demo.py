"""Encode and decode real text: `python examples/demo.py [TOKENIZER]`."""

import sys

import tokenry

# Article 1 of the Universal Declaration of Human Rights, first sentence.
TEXTS = [
    "All human beings are born free and equal in dignity and rights.",
    "Tous les êtres humains naissent libres et égaux en dignité et en droits.",
    "人人生而自由，在尊严和权利上一律平等。",
]


def main(name: str = "openai-community/gpt2") -> None:
    tok = tokenry.load(name)
    print(f"{name}: {tok.vocab_size:,} tokens")
    for text in TEXTS:
        ids = tok.encode(text)
        print()
        print("text   ", text)
        print("tokens ", *map(tok.id_to_token, ids))
        print("ids    ", *ids)
        print("decoded", tok.decode(ids))

    batch = tok.encode_batch(TEXTS)
    print(f"\nAs one batch: {len(batch.ids)} ids, in rows of {[len(row) for row in batch]}")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:2])
    except tokenry.TokenryError as error:
        sys.exit(str(error))
