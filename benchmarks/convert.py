"""Write real tokenizers in the forms that peers read, using the reference libraries alone."""

import gzip
import json
from pathlib import Path

CLIP_MERGES = 48_894  # CLIP uses only the head of its published list
CLIP_START, CLIP_END = CLIP_SPECIAL = ["<|startoftext|>", "<|endoftext|>"]
CLIP_PATTERN = (
    r"<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+"
)


def ranks_json(source: Path, target: Path, pattern: str) -> None:
    """Convert a rank file. Special tokens are left out, as the converter would renumber them."""
    from transformers.convert_slow_tokenizer import TikTokenConverter

    TikTokenConverter(str(source), pattern).converted().save(str(target), pretty=False)


def llama_json(source: Path, target: Path) -> None:
    """Convert a SentencePiece BPE model to the pipeline that Llama and Mistral publish."""
    from sentencepiece import SentencePieceProcessor
    from tokenizers import Tokenizer, decoders, models, normalizers
    from transformers.convert_slow_tokenizer import generate_merges

    model = SentencePieceProcessor(model_file=str(source))
    vocabulary = {model.id_to_piece(n): n for n in range(len(model))}
    scores = {piece: model.get_score(n) for piece, n in vocabulary.items()}
    merges = generate_merges(vocabulary, scores)
    tokenizer = Tokenizer(
        models.BPE(vocabulary, merges, unk_token="<unk>", fuse_unk=True, byte_fallback=True)
    )
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    )
    tokenizer.decoder = decoders.Sequence(
        [
            decoders.Replace("▁", " "),
            decoders.ByteFallback(),
            decoders.Fuse(),
            decoders.Strip(" ", left=1),
        ]
    )
    tokenizer.add_special_tokens(["<unk>", "<s>", "</s>"])
    tokenizer.save(str(target), pretty=False)


def clip_vocabulary(source: Path, target: Path) -> None:
    """Turn CLIP's list of merges into a folder with vocab.json and merges.txt."""
    from tokenizers.pre_tokenizers import ByteLevel

    merges = gzip.decompress(source.read_bytes()).decode().split("\n")[1 : CLIP_MERGES + 1]
    alphabet = sorted(ByteLevel.alphabet())
    tokens = [
        *alphabet,
        *(letter + "</w>" for letter in alphabet),
        *(merge.replace(" ", "") for merge in merges),
        *CLIP_SPECIAL,
    ]
    target.mkdir()
    (target / "vocab.json").write_text(json.dumps({token: n for n, token in enumerate(tokens)}))
    (target / "merges.txt").write_text("\n".join(["#version: 0.2", *merges, ""]), encoding="utf-8")


def clip_json(source: Path, target: Path) -> None:
    """Put CLIP's usual pipeline around its vocab.json and merges.txt."""
    from tokenizers import Regex, Tokenizer, decoders, models, normalizers, processors
    from tokenizers import pre_tokenizers as splitters

    model = models.BPE.from_file(
        str(source / "vocab.json"),
        str(source / "merges.txt"),
        unk_token=CLIP_END,
        continuing_subword_prefix="",
        end_of_word_suffix="</w>",
    )
    tokenizer = Tokenizer(model)
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFC(), normalizers.Replace(Regex(r"\s+"), " "), normalizers.Lowercase()]
    )
    tokenizer.pre_tokenizer = splitters.Sequence(
        [
            splitters.Split(Regex(CLIP_PATTERN), "removed", invert=True),
            splitters.ByteLevel(add_prefix_space=False),
        ]
    )
    tokenizer.post_processor = processors.RobertaProcessing(
        (CLIP_END, model.token_to_id(CLIP_END)),
        (CLIP_START, model.token_to_id(CLIP_START)),
        trim_offsets=False,
        add_prefix_space=False,
    )
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(CLIP_SPECIAL)
    tokenizer.save(str(target), pretty=False)
