"""Users' text and tokens as a person should see them, in a report or a notebook."""

from collections.abc import Sequence
from typing import Any

SHOWN = 2000  # tokens in a notebook's cell
HUES = (210, 40, 140, 330, 265)

_HIDDEN = [(0x80, 0xA0), (0x2028, 0x202F), (0x2066, 0x206A), (0xD800, 0xE000)]
_PICTURES = {point: chr(0x2400 + point) for point in range(0x20)} | {0x7F: "␡"}
_PICTURES |= {point: f"\\u{point:04x}" for span in _HIDDEN for point in range(*span)}


def readable(text: str) -> str:
    """`text` with a picture or an escape for each character that would steer a screen.

    >>> readable("a\\x1b[2J\\n")
    'a␛[2J␊'
    """
    return text.translate(_PICTURES)


def spaced(text: str) -> str:
    """As `readable`, and a space shows too."""
    return readable(text).replace(" ", "␣")


def tokens_html(tokens: Sequence[Any]) -> str:
    """Each token's spelling above its id."""
    from html import escape

    chips = [
        f'<span title="{token.start}:{token.end}" style="padding:2px 5px;border-radius:4px;'
        f'text-align:center;background:hsl({HUES[number % len(HUES)]} 80% 55% / .25)">'
        f"<bdi>{escape(spaced(token.text))}</bdi><br><small>{token.id}</small></span>"
        for number, token in enumerate(tokens[:SHOWN])
    ]
    rest = f", of which the first {SHOWN:,} are shown" * (len(tokens) > SHOWN)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="display:flex;flex-wrap:wrap;gap:3px">'
        f"{''.join(chips)}</div><p>{len(tokens):,} token{'s' * (len(tokens) != 1)}{rest}</p>"
    )
