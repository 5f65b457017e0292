"""The ways that a well-formed citation finds nothing."""

from kg.errors import NotFoundError


class ActNotLoadedError(NotFoundError):
    """The act, or that part of the code, is not on the shelf: the citation may well be right."""

    def __init__(self, act: str) -> None:
        super().__init__(f"Акт не загружен: {act}. Добавьте его в библиотеку.")
        self.act = act


class OutsideExcerptError(ActNotLoadedError):
    """Only excerpts of the act are loaded, and none of them has the provision."""

    def __init__(self, act: str, held: str) -> None:
        NotFoundError.__init__(
            self,
            f"{act} загружен только частично ({held}), и этого положения в загруженном нет. "
            "Добавьте в библиотеку весь акт.",
        )
        self.act = act


class EditionNotLoadedError(NotFoundError):
    """The act is loaded, but not in the edition that was named."""

    def __init__(self, message: str, act: str) -> None:
        super().__init__(message)
        self.act = act


class NoSuchProvisionError(NotFoundError):
    """The act is loaded, and this edition has no such provision."""


class NotInForceError(NoSuchProvisionError):
    """The edition for the day lacks it, and an earlier or a later one has it."""
