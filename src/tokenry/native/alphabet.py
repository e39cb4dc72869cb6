"""GPT-2's alphabet, in which a byte-level vocabulary spells each byte as a visible character."""

_VISIBLE = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
_STAND_INS = iter(range(0x100, 0x200))

BYTE_ALPHABET = "".join(chr(b if b in _VISIBLE else next(_STAND_INS)) for b in range(256))
