"""Ids back to text: `steps` and `chain` define it, and `table` is the shortcut for real chains."""

from tokenry.engine.decoding.decoder import Decoder
from tokenry.engine.decoding.stream import Stream

__all__ = ["Decoder", "Stream"]
