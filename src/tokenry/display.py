"""Users' text and tokens as a person should see them, in a terminal, report or notebook."""

import re
from collections.abc import Callable, Sequence
from typing import Any

SHOWN = 2000  # the most tokens that a notebook's cell shows
HUES = (210, 40, 140, 330, 265)  # of the tokens' backgrounds, in turn

# Characters that could steer a screen: controls other than tabs and line ends, Unicode's line
# separators and overrides of direction, and the surrogates that stand for undecodable bytes.
_STEERING = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_PICTURES = {chr(point): chr(0x2400 + point) for point in range(0x20)} | {"\x7f": "␡"}


def readable(text: str) -> str:
    """Return the text with a picture or an escape for each character that would steer a screen.

    >>> readable("a\\x1b[2J\\n")
    'a␛[2J␊'
    """
    return _replaced(text, lambda found: _PICTURES.get(found[0]) or _escape(found))


def visible(text: str, *, layout: bool = False) -> str:
    """Return the text with an escape such as `\\x1b` for each character that would steer a screen.

    With `layout`, line ends and tabs stay as they are.
    """
    return re.sub(rf"[{_STEERING}]|\r(?!\n)", _escape, text) if layout else _replaced(text, _escape)


def _replaced(text: str, replacement: Callable[[re.Match[str]], str]) -> str:
    is_plain = text.isascii() and text.isprintable()
    return text if is_plain else re.sub(rf"[{_STEERING}\t\n\r]", replacement, text)


def _escape(found: re.Match[str]) -> str:
    # JSON escapes everything below a space itself, and it stays valid with \u for the rest.
    return repr(found[0])[1:-1] if found[0] < " " else f"\\u{ord(found[0]):04x}"


def spaced(text: str) -> str:
    """Return the text as `readable` does, and with each space as ␣."""
    return readable(text).replace(" ", "␣")


def tokens_html(tokens: Sequence[Any]) -> str:
    """Return HTML for a notebook that shows each token's spelling above its id."""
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
