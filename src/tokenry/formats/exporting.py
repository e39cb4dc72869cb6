"""What the formats that hold less than tokenizer.json ask of added tokens."""

from tokenry.errors import ConversionError
from tokenry.spec import Spec


def plain_special_tokens(spec: Spec, library: str) -> dict[str, int]:
    """The added tokens, which must all be control tokens that match just as they are."""
    for token in spec.added:
        if not token.special or token.lstrip or token.rstrip or token.single_word:
            raise ConversionError(
                f"{library} cannot match the added token {token.content!r:.80} in the same way"
            )
    return {token.content: token.id for token in spec.added}
