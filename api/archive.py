"""What a backup's archive holds."""

from kg.errors import BadInputError

FORMAT = 1
MANIFEST, GRAPH, RUNS, PROCEDURES = "manifest.json", "graph", "runs", "procedures"
EDITIONS = "editions"


def unreadable(archive: object, cause: Exception) -> BadInputError:
    return BadInputError(f"{archive} не читается как копия от `pravograph db backup` ({cause}).")
