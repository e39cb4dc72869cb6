"""What a model says about its tokenizer beyond the pipeline."""

from typing import Literal

from tokenry.spec.base import Part

Side = Literal["left", "right"]


class Config(Part, frozen=True):
    # The token of each role that is known, under transformers' names: "bos_token", "pad_token"...
    roles: dict[str, str] = {}  # noqa: RUF012 - msgspec copies an empty default
    model_max_length: int | None = None
    padding_side: Side = "right"
    truncation_side: Side = "right"
    model_input_names: tuple[str, ...] = ("input_ids", "attention_mask")
    # Jinja source by name; a model with one template calls it "default".
    chat_templates: dict[str, str] = {}  # noqa: RUF012
