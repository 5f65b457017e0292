"""The application's parts, joined from the settings.

Each is built, and its libraries imported, on first use: `show` must not wait for torch.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from api.installation import Installation
from kg.errors import BadInputError
from kg.progress import Progress
from kg.store.disk import DiskFullError
from steering.runs.options import RunsOptions
from steering.tools.options import ToolsOptions

if TYPE_CHECKING:
    from ingest.correcting import Corrector
    from ingest.deriving import Deriver
    from ingest.loader import Loader
    from ingest.rebuilding import Rebuilder
    from kg.console.running import Console
    from kg.law.provision import Provision
    from kg.law.triplet import Ontology
    from kg.store.database import Database, Endpoint
    from kg.store.library import Library
    from retrieval.models.embedder import Embedder
    from retrieval.models.reranker import Reranker
    from retrieval.searcher import Searcher
    from steering.calculations.calculator import Calculator
    from steering.calculations.key_rate import KeyRates
    from steering.claims.verifier import Verifier
    from steering.consultation.consultant import Consultant
    from steering.drafting.templates import Templates
    from steering.engines.builtin.model import BuiltinModel
    from steering.engines.engine import Engine
    from steering.engines.llama_index import EngineLLM
    from steering.examination.catalog import Checklists
    from steering.examination.examiner import Examiner
    from steering.executor.executor import Executor
    from steering.procedures.catalog import Catalog
    from steering.runs.keys import KeyStore
    from steering.runs.matters import MatterStore
    from steering.runs.store import RunStore
    from steering.runs.works import WorkStore
    from steering.tools.bus import ToolBus


class Application(Installation):
    @cached_property
    def database(self) -> Database:
        return self._database(lambda: self.rebuilder.catch_up())

    @cached_property
    def library(self) -> Library:
        from kg.store.library import Library

        return Library(self.database)

    @cached_property
    def console(self) -> Console:
        from kg.console.running import Console

        return Console(self.database, self.settings.cypher)

    @cached_property
    def embedder(self) -> Embedder:
        from retrieval.models.embedder import Embedder

        return Embedder(self.settings.embedding, self.progress)

    @cached_property
    def former_embedder(self) -> Embedder | None:
        return self.embedder.former()

    @property
    def store_embedder(self) -> Embedder:
        """The one that searches the loaded acts; refused if the settings name another."""
        from kg.store import spaces

        embedder = spaces.fitting(self.database, self.embedder, self.former_embedder)
        spaces.require(self.database, embedder.model_name)
        return embedder

    @cached_property
    def reranker(self) -> Reranker:
        from retrieval.models.reranker import Reranker

        return Reranker(self.settings.retrieval, self.settings.embedding, self.progress)

    @cached_property
    def loader(self) -> Loader:
        from ingest.loader import Loader

        return Loader(self.library, self._deriver(self.library))

    @property
    def corrector(self) -> Corrector:
        from ingest.correcting import Corrector

        return Corrector(self.library, self.store_embedder)

    @cached_property
    def rebuilder(self) -> Rebuilder:
        """It has a connection of its own, since the other waits for it."""
        from ingest.rebuilding import Rebuilder
        from kg.store.library import Library

        library, lock = Library(self._database()), self.settings.home / "rebuilding.lock"
        return Rebuilder(library, self._deriver(library), lock, self.progress)

    @cached_property
    def builtin_model(self) -> BuiltinModel:
        from steering.engines.builtin.model import BuiltinModel

        return BuiltinModel(self.settings.home / "model", self.settings.llm, self.progress)

    @cached_property
    def engine(self) -> Engine | None:
        from steering.engines.connect import connect

        return connect(self.settings.llm, self.builtin_model.engine)

    @cached_property
    def llm(self) -> EngineLLM | None:
        if self.engine is None:
            return None
        from steering.engines.llama_index import EngineLLM

        return EngineLLM(self.engine)

    @cached_property
    def searcher(self) -> Searcher:
        from retrieval.searcher import Searcher

        options = self.settings.retrieval
        return Searcher(
            self.embedder, self.reranker, options, self.console, self.llm, self.former_embedder
        )

    @cached_property
    def verifier(self) -> Verifier:
        from steering.claims.entailment import EntailmentModel
        from steering.claims.verifier import Verifier

        options = self.settings.verifier
        return Verifier(options, EntailmentModel(options, self.progress))

    @cached_property
    def procedures(self) -> Catalog:
        from steering.procedures.catalog import Catalog

        self._settle_restore()
        return Catalog(self.procedures_folder, must_exist=bool(self.settings.procedures.directory))

    @cached_property
    def executor(self) -> Executor:
        from steering.executor.executor import Executor

        return Executor(self.engine, self.searcher, self.procedures, self.settings.procedures)

    @cached_property
    def runs(self) -> RunStore:
        from steering.runs.database import RunDatabase
        from steering.runs.erasure import keep_expiring
        from steering.runs.store import RunStore

        self._settle_restore()
        database = RunDatabase.open(self.settings.runs, self.settings.home)
        if days := self.settings.runs.retention_days:
            keep_expiring(database, days)
        return RunStore(database)

    @cached_property
    def consultant(self) -> Consultant:
        from steering.consultation.consultant import Consultant

        return Consultant(
            library=self.library,
            searcher=self.searcher,
            executor=self.executor,
            catalog=self.procedures,
            verifier=self.verifier,
            runs=self.runs,
            tools=self.tools,
            calculator=self.calculator,
            settings=self.settings.answering,
        )

    @cached_property
    def key_rates(self) -> KeyRates:
        from steering.calculations.key_rate import KeyRates

        return KeyRates(self.procedures_folder / "rates" / "key-rate.yaml")

    @cached_property
    def calculator(self) -> Calculator:
        from steering.calculations.calculator import Calculator

        return Calculator(self.library, self.key_rates)

    @cached_property
    def templates(self) -> Templates:
        from steering.drafting.templates import Templates

        return Templates(self.procedures_folder / "templates")

    @cached_property
    def checklists(self) -> Checklists:
        from steering.examination.catalog import Checklists

        return Checklists(self.procedures_folder / "checklists")

    @property
    def examiner(self) -> Examiner:
        from steering.examination.examiner import Examiner

        return Examiner(
            self.library, self.searcher, self.verifier, self.checklists, self.runs, self.engine
        )

    @cached_property
    def tools(self) -> ToolBus:
        from steering.tools.registry import tool_bus

        return tool_bus(
            library=self.library,
            searcher=lambda: self.searcher,
            console=self.console,
            catalog=self.procedures,
            calculator=self.calculator,
            runs=self.runs,
            options=self.settings.tools,
        )

    @cached_property
    def keys(self) -> KeyStore:
        from steering.runs.keys import KeyStore

        return KeyStore(self.runs.database)

    @cached_property
    def matters(self) -> MatterStore:
        from steering.runs.matters import MatterStore

        return MatterStore(self.runs.database)

    @cached_property
    def works(self) -> WorkStore:
        from steering.runs.works import WorkStore

        return WorkStore(self.runs.database)

    def apart(self, home: Path, **changed: object) -> Application:
        """The same models with a graph and runs of its own, whatever servers are configured."""
        own = {
            "home": home,
            "neo4j": self.settings.neo4j.model_copy(update={"uri": None}),
            "runs": RunsOptions(),
            "tools": ToolsOptions(),
        }
        other = Application(self.settings.model_copy(update=own | changed), self.progress)
        other.builtin_model = self.builtin_model
        return other

    def warm_up(self) -> None:
        """Build the parts and read the models now, so that no request waits or races for them."""
        self.progress("Загрузка моделей")
        _ = self.loader, self.consultant
        with suppress(DiskFullError):
            self.rebuilder.keep_missing_copies()
        if self.store_embedder is not self.embedder:
            self.progress("Граф заполнен прежней моделью: `pravograph reembed` улучшит поиск")
        self.searcher.warm_up(self.library.shelf())

    def endpoint(self) -> Endpoint:
        from kg.store.database import Endpoint

        self._settle_restore()
        own = self.settings.neo4j
        if own.uri is None:
            return self.server.endpoint()
        return Endpoint(own.uri, own.user, own.password.get_secret_value(), own.database)

    def _database(self, catch_up: Callable[[], None] | None = None) -> Database:
        from kg.store.database import Database

        builtin = self.server if self.settings.neo4j.uri is None else None
        return Database(self.endpoint, self.kept, builtin, catch_up)

    def _deriver(self, library: Library) -> Deriver:
        from ingest.deriving import RULES, Deriver, Extractor

        by_rules = self.settings.ingest.triplets == "rules"
        name = RULES if by_rules else f"llm {self.settings.llm.model or ''}".strip()
        return Deriver(library, self.embedder, Extractor(name, self._extract), self.former_embedder)

    def _settle_restore(self) -> None:
        if self.restore_folder.exists():
            from api.staging import settle

            settle(self)

    def _extract(self, articles: Sequence[Provision], progress: Progress) -> Ontology:
        if self.settings.ingest.triplets == "rules":
            from ingest.ontology.rules import extract

            return extract(articles)
        if self.llm is None:
            raise BadInputError(
                'Для ingest.triplets = "llm" нужна модель: выполните pravograph model start '
                "или задайте llm.url."
            )
        from ingest.ontology.llm import LlmExtractor

        cache = self.settings.home / "cache" / "triplets"
        return LlmExtractor(self.llm, cache).extract(articles, progress)
