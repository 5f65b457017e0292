"""What may end one step, and so one track, without harm to the rest of a run."""

from kg.errors import BadInputError, UnavailableError
from steering.engines.engine import EngineError


class TooLongError(BadInputError):
    """The question and the directives alone overflow the model's window."""


class SearchError(UnavailableError):
    """A container's query could not be run."""


# Any other error, such as the audit log's, must end the whole run.
STEP_ERRORS = (EngineError, SearchError, TooLongError)
