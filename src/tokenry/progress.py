"""How a long call tells its caller how far it has come."""

from collections.abc import Callable

ProgressCallback = Callable[[int], None]
"""A function that is given each further amount of work that has been done, from any thread.

The amounts are bytes of input, unless the call that takes it says otherwise.
"""


def no_progress(amount: int) -> None:
    """Do nothing. This is the callback of a caller that shows no progress."""
