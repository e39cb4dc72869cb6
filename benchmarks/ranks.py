"""What a rank file does not hold: its publisher's split pattern and special tokens."""

CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
LEAD = r"[^\r\n\p{L}\p{N}]?"
UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"

CL100K = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+"
    r"|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
)
# The spelling in published tokenizer.json files, where `{1,3}+` would mean a repeated group.
CL100K_JSON = CONTRACTION + "|" + LEAD + r"\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|" + SPACES
O200K = (
    f"{LEAD}{UPPER}*{LOWER}+{CONTRACTION}?|{LEAD}{UPPER}+{LOWER}*{CONTRACTION}?|"
    r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|" + SPACES
)
QWEN = CL100K_JSON.replace("{1,3}", "")

QWEN_SPECIAL = ["endoftext", "im_start", "im_end", *(f"extra_{n}" for n in range(205))]

# name: the keywords with which `tokenry.load` reads the file
OPTIONS = {
    "cl100k": {
        "pattern": CL100K,
        "special_tokens": {
            "<|endoftext|>": 100257,
            "<|fim_prefix|>": 100258,
            "<|fim_middle|>": 100259,
            "<|fim_suffix|>": 100260,
            "<|endofprompt|>": 100276,
        },
    },
    "o200k": {
        "pattern": O200K,
        "special_tokens": {"<|endoftext|>": 199999, "<|endofprompt|>": 200018},
    },
    "qwen": {
        "pattern": QWEN,
        "special_tokens": {f"<|{name}|>": n for n, name in enumerate(QWEN_SPECIAL, 151643)},
    },
}
