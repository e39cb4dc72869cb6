"""Unigram scores as `tokenizers` 0.23 reads them, which is not always as the nearest double.

Its JSON parser gathers the digits in 64 bits, rounds them to a double, and scales that by a power
of ten. The last bit decides between spellings that tie, so it changes ids.
"""

import cython

_POWERS = [float(f"1e{n}") for n in range(309)]


def parse_score(text: bytes) -> float:
    """The value of a JSON number, or NaN for any other JSON value."""
    digits: cython.ulonglong = 0
    exponent: cython.longlong = 0
    in_fraction: cython.bint = False
    full: cython.bint = False
    byte: cython.uchar
    for byte in text:
        if ord("0") <= byte <= ord("9"):
            digit: cython.ulonglong = byte - ord("0")
            full = full or digits > (~cython.cast(cython.ulonglong, 0) - digit) // 10
            if not full:
                digits = digits * 10 + digit
            exponent += full - in_fraction
        elif byte == ord("."):
            in_fraction, full = True, False
        elif byte in b"eE":
            exponent += int(max(-1e9, min(1e9, float(text.lower().partition(b"e")[2]))))
            break
        elif byte != ord("-"):
            return float("nan")
    value: cython.double = _scaled(digits, exponent)
    return -value if text[0] == ord("-") else value


@cython.cfunc
def _scaled(value: cython.double, exponent: cython.longlong) -> cython.double:
    while exponent < -308 and value:
        value /= 1e308
        exponent += 308
    if not value:
        return 0.0
    if exponent > 308:
        return float("inf")
    power: cython.double = _POWERS[abs(exponent)]
    return value * power if exponent >= 0 else value / power
