"""Failures that a user can act on. Each message is one line that names the cause and the remedy."""

from collections.abc import Sequence


class PravographError(Exception):
    """Shown to the user as it is, with no traceback."""


class BadInputError(PravographError):
    """The request or the file is at fault, and nothing was changed."""


class NotFoundError(BadInputError):
    """The thing asked for is not stored."""


class ConflictError(BadInputError):
    """The request disagrees with what is stored."""


class AmbiguousError(BadInputError):
    """Several things match, and guessing could name the wrong law."""

    def __init__(self, message: str, candidates: Sequence[str]) -> None:
        super().__init__(f"{message}: {'; '.join(candidates)}")
        self.candidates = tuple(candidates)


class UnavailableError(PravographError):
    """A server or a model is down. Never the same as "nothing found"."""


class OverloadedError(UnavailableError):
    """There is no free slot now; the same request may succeed later."""
