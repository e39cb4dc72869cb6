"""Ids back to text: a `run` of a `chain` of `steps` defines it, and `table` is the shortcut."""

from tokenry.engine.decoding.decoder import Decoder
from tokenry.engine.decoding.stream import Stream

__all__ = ["Decoder", "Stream"]
