"""Applies a model's settings to a spec whose format stores no template or roles of its own."""

from tokenry.formats.settings.added_tokens import with_stated_tokens
from tokenry.formats.settings.config import configure
from tokenry.formats.settings.reading import ModelSettings
from tokenry.formats.settings.templates import with_bos_and_eos
from tokenry.spec import Spec


def with_settings(spec: Spec, settings: ModelSettings, keep_ids: bool = False) -> Spec:
    """The spec with the added tokens, the config and the template that the settings give it.

    A new token gets the next id or, with `keep_ids`, the one that it is listed with.
    """
    spec = configure(with_stated_tokens(spec, settings, keep_ids), settings)
    return with_bos_and_eos(spec, settings)
