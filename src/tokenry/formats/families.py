"""What transformers assumes of a tokenizer from its class or its model's type.

A family is either name in lower case, without punctuation or the word "Tokenizer".
"""

import re


def family_of(name: str) -> str:
    """The family of a class or a model type; empty for the classes that assume nothing."""
    family = re.sub(r"tokenizer(fast)?\Z|[-_]", "", name.lower())
    return "" if family in ("pretrained", "tokenizersbackend", "auto") else family


def _families(names: str) -> frozenset[str]:
    return frozenset(names.split())


BERT = _families(
    "bert align bark blip bros chineseclip convbert distilbert dpr dprcontextencoder "
    "dprquestionencoder dprreader electra ernie flava git groundingdino layoutlm lxmert "
    "megatronbert mobilebert nezha nomicbert realm retribert squeezebert vilt visualbert"
)
GPT2 = _families("gpt2 blip2 codegen dbrx gptbigcode gptj gptneo instructblip opt phi starcoder2")
ROBERTA = _families("roberta bart bridgetower clap data2vectext ibert led longformer mvp")
CLIP = _families("clip clipseg groupvit oneformer owlv2 owlvit xclip")
T5 = _families("t5 mt5")
LLAMA = _families("llama mistral mixtral gemma gemma2")

WITH_TYPE_IDS = BERT | _families("canine deberta debertav2 fnet layoutlmv2 markuplm tapas")
PADDED_LEFT = _families("llama codellama cohere cohere2 gemma gemma2 gemma3 gemma3text xlnet")
