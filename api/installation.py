"""The places where things are stored. A restore works on these, before any of them is opened."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from api.settings import Settings
from kg.progress import Progress, silent
from kg.store.kept import KeptMarkdown

if TYPE_CHECKING:
    from kg.server.process import BuiltinServer


class Installation:
    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self.settings = settings
        self.progress = progress
        self.procedures_folder = settings.procedures.directory or settings.home / "procedures"
        self.reports_folder = settings.home / "benchmarks"
        self.restore_folder = settings.home / "restoring"
        self.kept = KeptMarkdown(settings.home / "editions")

    @cached_property
    def server(self) -> BuiltinServer:
        from kg.server.process import BuiltinServer

        return BuiltinServer(self.settings.home / "neo4j", self.settings.neo4j, self.progress)
