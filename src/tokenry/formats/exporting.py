"""The check of added tokens that rank files and `.model` files share when they are written."""

from tokenry.errors import ConversionError
from tokenry.spec import Spec


def plain_special_tokens(spec: Spec, library: str) -> dict[str, int]:
    """The id of each added token. `library` can only match special ones, exactly as written."""
    for token in spec.added:
        if not token.special or token.lstrip or token.rstrip or token.single_word:
            raise ConversionError(
                f"{library} cannot match the added token {token.content!r:.80} in the same way"
            )
    return {token.content: token.id for token in spec.added}
