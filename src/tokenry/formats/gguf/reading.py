"""Reads the tokenizer in a GGUF file's header. As in llama.cpp, no file beside it has a say."""

from tokenry.errors import FormatError
from tokenry.formats.gguf.header import Header
from tokenry.formats.gguf.pipelines import PIPELINES, Pipeline
from tokenry.formats.gguf.tokens import PREFIX, Vocabulary
from tokenry.formats.interface import TokenizerFile
from tokenry.spec import AddedToken, Config, Spec, Template
from tokenry.spec.base import require
from tokenry.spec.models import WordPiece
from tokenry.spec.template import Fixed, Layout, Text

_CHAT_TEMPLATE = "tokenizer.chat_template"


def load(file: TokenizerFile) -> Spec:
    """The spec of a GGUF file, whose `data` is its header."""
    header = Header(file.data)
    make_pipeline = PIPELINES[_kind(header)]
    vocabulary = Vocabulary(header)
    added = vocabulary.added()
    pipeline = make_pipeline(header, vocabulary, added)
    return Spec(
        model=pipeline.model,
        added=added,
        normalizers=pipeline.normalizers,
        splitters=pipeline.splitters,
        template=_template(pipeline),
        decoders=pipeline.decoders,
        config=_config(header, _roles(pipeline, vocabulary, added), pipeline),
        edition="llama.cpp",
    )


def _kind(header: Header) -> str:
    """The kind of tokenizer. A file that has none is refused, saying which file would."""
    kind = header.get(f"{PREFIX}model", str)
    if kind is None and (part := header.get("split.no", int)):
        raise FormatError(
            f"it is part {part + 1} of a split model, and only the first part holds the tokenizer;"
            " load the file whose name has -00001-of-"
        )
    if kind is None or kind in ("none", "no_vocab"):
        raise FormatError(
            "this GGUF file holds no tokenizer, like an adapter or a projector (mmproj);"
            " load the language model's file"
        )
    supported = ", ".join(PIPELINES)
    require(kind in PIPELINES, f"the tokenizer {kind!r:.80} is not supported; {supported} are")
    return kind


def _template(pipeline: Pipeline) -> Template:
    """A pair is laid out as llama.cpp lays out a query and a document for reranking."""

    def fixed(role: str, type_id: int = 0) -> Layout:
        if role not in pipeline.adds:
            return ()
        require(role in pipeline.ids, f"it adds a {role} token to each text, but gives it no id")
        return (Fixed(pipeline.ids[role], type_id),)

    if isinstance(pipeline.model, WordPiece):
        single = (*fixed("bos"), Text(0), *fixed("sep"))
        return Template(single, (*single, Text(1, 1), *fixed("sep", 1)))
    single = (*fixed("bos"), Text(0), *fixed("eos"))
    separator = fixed("sep") if "sep" in pipeline.ids else ()
    return Template(single, (*single, *separator, Text(1), *fixed("eos")))


def _roles(
    pipeline: Pipeline, vocabulary: Vocabulary, added: tuple[AddedToken, ...]
) -> dict[str, str]:
    """The token of each role. An id that llama.cpp only assumes counts if it is a special token."""
    special = {token.id for token in added if token.special}
    ids = {role: id for role, id in pipeline.ids.items() if id in special} | vocabulary.stated_ids()
    if isinstance(pipeline.model, WordPiece) and "bos" in ids:
        ids["cls"] = ids.pop("bos")
    return {f"{role}_token": vocabulary.tokens[id] for role, id in ids.items()}


def _config(header: Header, roles: dict[str, str], pipeline: Pipeline) -> Config:
    length = header.get(f"{header.get('general.architecture', str)}.context_length", int)
    has_types = isinstance(pipeline.model, WordPiece)
    return Config(
        roles=roles,
        model_max_length=length if length and length > 0 else None,
        model_input_names=("input_ids", *["token_type_ids"] * has_types, "attention_mask"),
        chat_templates=_chat_templates(header),
    )


def _chat_templates(header: Header) -> dict[str, str]:
    """The default template has the plain key, and each other one adds its name after a dot."""
    keys = [key for key in header if f"{key}.".startswith(f"{_CHAT_TEMPLATE}.")]
    return {
        key[len(_CHAT_TEMPLATE) + 1 :] or "default": template
        for key in keys
        if (template := header.get(key, str))
    }
