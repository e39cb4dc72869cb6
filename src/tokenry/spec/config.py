"""What a model says about its tokenizer beyond the pipeline."""

from typing import Literal

from msgspec import UNSET, UnsetType

from tokenry.spec.base import Part

Side = Literal["left", "right"]


class Config(Part, frozen=True):
    """The settings of a model, which decide its inputs and chats but not the ids of a text."""

    # The token of each role that is known, under transformers' names: "bos_token", "pad_token"...
    roles: dict[str, str] = {}  # noqa: RUF012 - msgspec copies an empty default
    model_max_length: int | None = None
    padding_side: Side = "right"
    truncation_side: Side = "right"
    model_input_names: tuple[str, ...] = ("input_ids", "attention_mask")
    # Jinja source by name; a model with one template calls it "default".
    chat_templates: dict[str, str] = {}  # noqa: RUF012
    # The added tokens, beside the special ones, that no message may spell, if the model lists them.
    # An unset field is not packed, so pickles and fingerprints that lack it keep their meaning.
    chat_control_tokens: tuple[str, ...] | UnsetType = UNSET
