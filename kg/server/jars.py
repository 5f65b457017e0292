"""Fetching Neo4j Community's jars, each checked against its pinned SHA-256."""

import hashlib
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from kg.errors import UnavailableError
from kg.progress import Progress

VERSION = "2026.08.1"


@dataclass(frozen=True)
class Jar:
    sha256: str
    # group:artifact:version, and for some :classifier
    coordinates: str

    @property
    def filename(self) -> str:
        return self.coordinates.replace(":", "_") + ".jar"

    def matches(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def pinned_jars() -> list[Jar]:
    lines = files("kg.server").joinpath("jars.txt").read_text("ascii").splitlines()
    return [Jar(*line.split()) for line in lines if not line.startswith("#")]


def ensure_jars(folder: Path, mirror: str | None, progress: Progress) -> None:
    """Fetch whatever is missing or damaged. With nothing to fetch, no network is used."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        wanted = [jar for jar in pinned_jars() if not jar.matches(folder / jar.filename)]
        with ThreadPoolExecutor(4) as pool:
            for done, _ in enumerate(pool.map(lambda jar: _fetch(jar, folder, mirror), wanted), 1):
                progress("Загрузка Neo4j", done, len(wanted))


def _fetch(jar: Jar, folder: Path, mirror: str | None) -> None:
    from jgo.maven import MavenContext

    group, artifact, version, *classifier = jar.coordinates.split(":")
    # jgo writes straight to the final name and only warns on a bad checksum.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        maven = MavenContext(
            repo_cache=Path(scratch),
            local_repos=[],
            remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
            timeout=120,
        )
        release = maven.project(group, artifact).at_version(version)
        try:
            fetched = release.artifact(classifier="".join(classifier)).resolve()
        except (OSError, RuntimeError) as error:
            raise UnavailableError(
                f"Не удалось скачать {jar.coordinates} ({type(error).__name__}): проверьте сеть "
                "или настройку neo4j.mirror и повторите; уже скачанное сохранено."
            ) from error
        if not jar.matches(fetched):
            raise UnavailableError(
                f"Контрольная сумма {jar.coordinates} не совпала: повторите команду, "
                "чтобы скачать файл заново."
            )
        fetched.replace(folder / jar.filename)
