"""Decoders that come after the tokens were joined, and so see one token arrive in fragments."""

from tokenry.engine.decoding import steps


class Joined:
    """Any step: what it does may depend on the whole text, so it waits for the end."""

    def __init__(self, step: steps.Step) -> None:
        self.step = step
        self.fragments: list[str] = []

    def feed(self, text: str, final: bool) -> str:
        self.fragments.append(text)
        if not final:
            return ""
        text, self.fragments = "".join(self.fragments), []
        return "".join(self.step.feed([text], final))


class JoinedStrip:
    """Holds back only what would be stripped if the text ended here."""

    def __init__(self, step: steps.Strip) -> None:
        self.step = step
        self.to_strip = step.start
        self.held = ""

    def feed(self, text: str, final: bool) -> str:
        rest = self.step.strip_start(text, self.to_strip)
        self.to_strip = 0 if rest else self.to_strip - len(text)
        rest = self.held + rest
        settled = self.step.strip_end(rest)
        self.held = "" if final else rest[len(settled) :]
        return settled


class JoinedReplace:
    """Holds back only an ending that could grow into the literal pattern."""

    def __init__(self, step: steps.Replace) -> None:
        self.step = step
        self.held = ""

    def feed(self, text: str, final: bool) -> str:
        text, literal = self.held + text, self.step.literal
        self.held = "" if final else text.split(literal)[-1][-len(literal) :]
        while not literal.startswith(self.held):
            self.held = self.held[1:]
        return self.step.middle([text.removesuffix(self.held)])[0]


def joined(step: steps.Step) -> Joined | JoinedStrip | JoinedReplace:
    if isinstance(step, steps.Strip):
        return JoinedStrip(step)
    if isinstance(step, steps.Replace):
        return JoinedReplace(step)
    return Joined(step)
