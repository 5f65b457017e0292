"""Fetching a model's file in as many attempts as it takes. The hub's own client starts over."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import httpx

from kg.errors import UnavailableError

MEGABYTE = 10**6
_ATTEMPTS = 3
_SILENCE_SECONDS = 300


@dataclass(frozen=True)
class Remote:
    name: str
    url: str
    size: int
    # SHA-256 of a large file, git's object id of a small one.
    digest: str

    def matches(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        is_large = len(self.digest) == 64
        start = hashlib.sha256() if is_large else hashlib.sha1(b"blob %d\0" % self.size)
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: start).hexdigest() == self.digest


def listing(repository: str) -> tuple[str, list[Remote]]:
    """The latest revision of a repository on the hub, and its files."""
    import huggingface_hub as hub

    try:
        revision = str(hub.model_info(repository).sha)
        tree = list(hub.list_repo_tree(repository, revision=revision, recursive=True))
    # The client's network errors are those of whichever HTTP library it is built on.
    except Exception as error:
        status = getattr(getattr(error, "response", None), "status_code", type(error).__name__)
        raise UnavailableError(
            f"Модель {repository} не получена ({status}): проверьте её имя в настройках и доступ "
            "к Hugging Face; закрытой модели нужен HF_TOKEN."
        ) from error
    return revision, [
        Remote(
            file.path,
            hub.hf_hub_url(repository, file.path, revision=revision),
            file.size,
            file.lfs.sha256 if file.lfs else file.blob_id,
        )
        for file in tree
        if isinstance(file, hub.RepoFile)
    ]


def authorization() -> dict[str, str]:
    from huggingface_hub import get_token

    return {"Authorization": f"Bearer {token}"} if (token := get_token()) else {}


def download(
    remote: Remote, target: Path, headers: Mapping[str, str], advanced: Callable[[int], None]
) -> None:
    """Goes on from what `target` holds. `advanced` hears how many of its bytes are there."""
    target.touch()
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            if target.stat().st_size < remote.size:
                _append(remote, target, headers, advanced)
            break
        except httpx.HTTPError as error:
            if attempt == _ATTEMPTS:
                refused = isinstance(error, httpx.HTTPStatusError) and error.response.status_code
                raise UnavailableError(
                    f"Не удалось скачать {remote.name} ({refused or type(error).__name__}): "
                    "проверьте сеть и повторите команду; загрузка продолжится с места обрыва."
                ) from error
    if not remote.matches(target):
        target.unlink()
        raise UnavailableError(
            f"Контрольная сумма {remote.name} не совпала: повторите команду, чтобы скачать файл "
            "заново."
        )


def _append(
    remote: Remote, target: Path, headers: Mapping[str, str], advanced: Callable[[int], None]
) -> None:
    held = target.stat().st_size
    rest = {"Range": f"bytes={held}-", "Accept-Encoding": "identity"} if held else {}
    with httpx.stream(
        "GET",
        remote.url,
        headers={**headers, **rest},
        follow_redirects=True,
        timeout=_SILENCE_SECONDS,
    ) as response:
        response.raise_for_status()
        # A mirror may ignore the range and send everything.
        with target.open("ab" if response.status_code == 206 else "wb") as file:
            for piece in response.iter_bytes():
                file.write(piece)
                advanced(file.tell())
