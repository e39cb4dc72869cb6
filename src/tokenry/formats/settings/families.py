"""What each tokenizer class of transformers 5 assumes, and which settings it acts on.

A family is the classes that behave alike. They go by their short names, as in `model_types`.
"""

from msgspec import Struct

from tokenry.spec.config import Side


class Family(Struct, frozen=True):
    """What the classes of one family assume where the settings are silent."""

    roles: dict[str, str] = {}  # the token of "pad_token" and the like
    reads: tuple[str, ...] = ()  # the settings that change its steps
    ends: tuple[str, ...] = ()  # the role of each token in its template for one text
    input_names: tuple[str, ...] = ("input_ids", "attention_mask")
    padding_side: Side = "right"


def _roles(**tokens: str) -> dict[str, str]:
    return {f"{role}_token": token for role, token in tokens.items()}


_END = "<|endoftext|>"
_BRACKETS = _roles(unk="[UNK]", sep="[SEP]", pad="[PAD]", cls="[CLS]", mask="[MASK]")
_PIECES = _roles(bos="<s>", eos="</s>", unk="<unk>")
_PADDED = _PIECES | _roles(pad="<pad>")
_FAIRSEQ = _PADDED | _roles(sep="</s>", cls="<s>", mask="<mask>")
_FUNNEL = _FAIRSEQ | _roles(sep="<sep>", cls="<cls>")
_ALBERT = _BRACKETS | _roles(bos="[CLS]", eos="[SEP]", unk="<unk>", pad="<pad>")
_DEBERTA = _BRACKETS | _roles(bos="[CLS]", eos="[SEP]")
_GEMMA = _roles(bos="<bos>", eos="<eos>", unk="<unk>", pad="<pad>", mask="<mask>")
_GPT2 = _roles(bos=_END, eos=_END, unk=_END)
_T5 = _roles(eos="</s>", unk="<unk>", pad="<pad>")
_COHERE = _roles(bos="<BOS_TOKEN>", eos="<|END_OF_TURN_TOKEN|>", unk="<UNK>", pad="<PAD>")

_PREFIX = ("add_prefix_space",)
_CASING = ("do_lower_case", "strip_accents", "tokenize_chinese_chars")
_CLS_SEP, _BOS_EOS = ("cls_token", "sep_token"), ("bos_token", "eos_token")
_TYPES_FIRST = ("input_ids", "token_type_ids", "attention_mask")
_TYPES_LAST = ("input_ids", "attention_mask", "token_type_ids")

_BERT_ALIASES = (
    "bert dprcontextencoder dprquestionencoder electra layoutlm lxmert mobilebert squeezebert"
)
_ROBERTA_ALIASES = "roberta bart led longformer mvp"

_FAMILIES = {
    _BERT_ALIASES: Family(_BRACKETS, _CASING, _CLS_SEP, _TYPES_FIRST),
    _ROBERTA_ALIASES: Family(_FAIRSEQ, (*_PREFIX, "trim_offsets"), _CLS_SEP),
    "albert rembert": Family(_ALBERT, (*_PREFIX, "do_lower_case", "keep_accents"), _CLS_SEP),
    "barthez blenderbot": Family(_FAIRSEQ, _PREFIX),
    "bigbird": Family(_BRACKETS | _PADDED, _PREFIX, _CLS_SEP),
    "camembert xlmroberta": Family(_FAIRSEQ, _PREFIX, _BOS_EOS),
    "clip": Family(_GPT2 | _roles(bos="<|startoftext|>", pad=_END), ends=_BOS_EOS),
    "codegen gpt2": Family(_GPT2, _PREFIX),
    "codellama": Family(_PIECES, _PREFIX, padding_side="left"),
    "cohere": Family(
        _COHERE | _roles(cls="<CLS>", sep="<SEP>", mask="<MASK_TOKEN>"),
        _PREFIX,
        padding_side="left",
    ),
    "convbert": Family(_BRACKETS, input_names=_TYPES_FIRST),
    "deberta": Family(_DEBERTA, _PREFIX, _CLS_SEP, _TYPES_LAST),
    "debertav2": Family(
        _DEBERTA, (*_PREFIX, "do_lower_case", "split_by_punct"), _CLS_SEP, _TYPES_LAST
    ),
    "distilbert dprreader splinter": Family(_BRACKETS, _CASING, _CLS_SEP),
    "ergo": Family(
        _roles(bos="<bos>", eos="<ctrl100>", unk="<unk>", pad="<pad>"), padding_side="left"
    ),
    "esmc": Family(_roles(eos="<eos>", unk="<unk>", pad="<pad>", cls="<cls>", mask="<mask>")),
    "fnet": Family(_ALBERT, input_names=("input_ids", "token_type_ids")),
    "funnel": Family(_FUNNEL, (*_CASING, "clean_text"), _CLS_SEP),
    "gemma siglip2": Family(_GEMMA, padding_side="left"),
    "gptneox": Family(_GPT2 | _roles(pad="<|padding|>"), _PREFIX),
    "herbert": Family(_roles(unk="<unk>", sep="</s>", pad="<pad>", cls="<s>", mask="<mask>")),
    "layoutlmv2": Family(_BRACKETS, _CASING, _CLS_SEP, _TYPES_LAST),
    "layoutlmv3 layoutxlm luke": Family(_FAIRSEQ, _PREFIX, _CLS_SEP),
    "llama": Family(_PIECES, (*_PREFIX, "legacy"), padding_side="left"),
    "markuplm": Family(_FAIRSEQ, _PREFIX, _CLS_SEP, _TYPES_FIRST),
    "mbart mbart50 nllb": Family(_FAIRSEQ),
    "mpnet": Family(_FAIRSEQ | _roles(unk="[UNK]"), _CASING, _CLS_SEP),
    "nougat": Family(_PADDED),
    "pegasus": Family(_T5 | _roles(mask="<mask_2>"), ends=("eos_token",)),
    "qwen2 qwen35": Family(_roles(eos=_END, unk=_END, pad=_END), _PREFIX),
    "seamlessm4t": Family(_PADDED | _roles(sep="</s>", cls="<s>")),
    "t5": Family(_T5, ends=("eos_token",)),
    "tipsv2": Family(_roles(unk="<unk>", pad="<pad>"), ("do_lower_case",)),
    "whisper": Family(_GPT2, _PREFIX),
    "xglm": Family(_PADDED | _roles(sep="</s>", cls="<s>"), _PREFIX, ("eos_token",)),
    "xlnet": Family(_FUNNEL, ("do_lower_case",), ("sep_token", "cls_token"), padding_side="left"),
}
FAMILIES = {name: family for names, family in _FAMILIES.items() for name in names.split()}

# The classes that may come with a vocab.txt, a vocab.json or a `.model`, since they have the
# pipeline that we give that format. Only transformers 4 knows some of them.
BERT = frozenset(f"{_BERT_ALIASES} convbert distilbert dprreader nezha realm retribert".split())
ROBERTA = frozenset(_ROBERTA_ALIASES.split())
GPT2 = frozenset(["gpt2", "codegen"])
CLIP = frozenset(["clip"])
T5 = frozenset(["t5", "mt5"])
SENTENCEPIECE = T5 | {"llama", "gemma"}

# These classes have quirks that no field of `Family` describes, so the code asks for them by name.
LLAMA = frozenset(["llama", "codellama"])
QWEN = frozenset(["qwen2", "qwen35"])
