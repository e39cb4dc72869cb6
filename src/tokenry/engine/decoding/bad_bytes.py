"""An error handler for decoding UTF-8, which is registered when this module is imported."""

import codecs

# Byte fallback gives one U+FFFD for each bad byte, where "replace" gives one for a cut character.
REPLACE_EACH_BYTE = "tokenry.replace_each_byte"


def _replace_each_byte(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return "\ufffd" * (error.end - error.start), error.end


codecs.register_error(REPLACE_EACH_BYTE, _replace_each_byte)
