"""The definition of decoding: steps on the tokens, a join into bytes, then steps on the text."""

from collections.abc import Callable

from tokenry.engine.decoding import steps
from tokenry.engine.decoding.bad_bytes import REPLACE_EACH_BYTE
from tokenry.engine.decoding.table import spell

# A step has state, so each text gets new ones.
StepMaker = Callable[[], steps.Step]


class Chain:
    """The steps before and after the join. If it is `byte_level`, it reads the byte alphabet."""

    def __init__(
        self, token_steps: list[StepMaker], byte_level: bool, text_steps: list[StepMaker]
    ) -> None:
        self.token_steps, self.byte_level, self.text_steps = token_steps, byte_level, text_steps
        # The error handler that turns bad bytes into U+FFFD as the reference counts them.
        self.errors = "replace" if byte_level else REPLACE_EACH_BYTE
        before, after = [make() for make in token_steps], [make() for make in text_steps]
        # Whether, once a text has begun, each further token gives just what `middle` says.
        self.tabular = not any(
            isinstance(step, steps.BPE | steps.CTC | steps.ByteRuns) for step in before
        ) and all(isinstance(step, steps.Strip) and not step.stop for step in after)
        # Whether that holds from the first token on.
        self.uniform = not after and all(
            type(step) in (steps.Replace, steps.Rewrite, steps.Strip, steps.Bytes)
            for step in before
        )

    def middle(self, tokens: list[str]) -> list[str]:
        """Each token as it reaches the join, far from both ends of a text."""
        for make in self.token_steps:
            tokens = make().middle(tokens)
        return tokens

    def middle_text(self, data: bytes) -> bytes:
        """What the steps after the join make of some bytes far from both ends of a text."""
        for make in self.text_steps:
            if isinstance(step := make(), steps.Replace | steps.Rewrite):
                data = spell(step.middle([data.decode(errors="surrogateescape")])[0], False)
        return data
