"""How a long step tells its caller where it is."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, step: str, done: int = 0, total: int = 0) -> None:
        """A total of 0 means that the step's length is not known."""


def silent(step: str, done: int = 0, total: int = 0) -> None:
    """Progress that nobody watches."""
