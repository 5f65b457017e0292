"""Where `llm.weights` points: a hub's repository, a GGUF file in one, or a path on this machine."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

from kg.errors import BadInputError
from kg.progress import Progress
from retrieval.models.download import MEGABYTE, Remote, authorization, download, listing

_MODEL_FILES = ("*.json", "*.jinja", "model*.safetensors", "tokenizer.model", "merges.txt")
_USUAL_GGUF = "*q4_k_m.gguf"


@dataclass(frozen=True)
class Source:
    is_gguf: bool
    # In bytes, of the weights.
    size: int
    # The model's config.json. A GGUF file has none.
    config: dict[str, Any]
    path: Path
    # What is to be fetched to `path`, and the copies that the hub's own cache already has.
    remote: Sequence[Remote] = ()
    cached: Sequence[Path | None] = ()

    @property
    def parameters(self) -> int:
        """Estimated. A GGUF file is taken to be of the usual 4.8 bits a weight."""
        if self.is_gguf:
            return int(self.size / 0.6)
        is_wide = "float32" in (self.config.get("dtype"), self.config.get("torch_dtype"))
        return self.size // (4 if is_wide else 2)

    @property
    def missing(self) -> int:
        """Bytes that are still to be downloaded."""
        pairs = zip(self.remote, self.cached, strict=True)
        return sum(file.size - _size(self._place(file)) for file, copy in pairs if copy is None)

    def fetch(self, progress: Progress) -> None:
        total, done = sum(file.size for file in self.remote) // MEGABYTE, 0

        def report(before: int, held: int) -> None:
            progress("Загрузка весов, МБ", (before + held) // MEGABYTE, total)

        for file, copy in zip(self.remote, self.cached, strict=True):
            place = self._place(file)
            place.parent.mkdir(parents=True, exist_ok=True)
            if copy and file.matches(copy):
                _link(place, copy)
                report(done, file.size)
            else:
                download(file, place, authorization(), partial(report, done))
            done += file.size

    def _place(self, file: Remote) -> Path:
        return self.path if self.is_gguf else self.path / file.name


def local_path(weights: str) -> Path | None:
    """None if the setting names something on the hub."""
    path = Path(weights).expanduser()
    if path.exists():
        return path.resolve()
    if path.is_absolute() or weights.startswith((".", "~")) or "/" not in weights:
        raise BadInputError(
            f"Весов модели {path} нет: укажите в llm.weights файл GGUF, папку модели или её имя "
            "на Hugging Face, например HuggingFaceTB/SmolLM3-3B."
        )
    return None


def find(weights: str, downloads: Path) -> Source:
    path = local_path(weights)
    return _on_disk(path) if path else _on_hub(weights, downloads)


def _on_disk(path: Path) -> Source:
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) == b"GGUF":
                return Source(True, _size(path), {}, path)
    elif (size := sum(map(_size, path.glob("*.safetensors")))) and _size(path / "config.json"):
        return Source(False, size, json.loads((path / "config.json").read_bytes()), path)
    raise BadInputError(
        f"{path} — не файл GGUF и не папка с config.json и весами safetensors: исправьте "
        "llm.weights."
    )


def _on_hub(weights: str, downloads: Path) -> Source:
    import huggingface_hub as hub

    owner, name, *inner = weights.split("/", 2)
    repository = f"{owner}/{name}"
    revision, files = listing(repository)
    plain = [
        f for f in files if "/" not in f.name and any(fnmatch(f.name, p) for p in _MODEL_FILES)
    ]
    size = sum(file.size for file in plain if file.name.endswith(".safetensors"))
    config = next((file for file in plain if file.name == "config.json"), None)
    folder = downloads / revision

    def cached(file: Remote) -> Path | None:
        found = hub.try_to_load_from_cache(repository, file.name, revision=revision)
        return Path(found).resolve() if isinstance(found, str) else None

    if inner or not (size and config):
        chosen = _gguf(repository, files, "".join(inner))
        path = folder / "model.gguf"
        return Source(True, chosen.size, {}, path, [chosen], [cached(chosen)])
    Source(False, 0, {}, folder, [config], [cached(config)]).fetch(lambda *_: None)
    described = json.loads((folder / config.name).read_bytes())
    return Source(False, size, described, folder, plain, [cached(file) for file in plain])


def _gguf(repository: str, files: Sequence[Remote], named: str) -> Remote:
    offered = [file for file in files if file.name.endswith(".gguf")]
    usual = [file for file in offered if fnmatch(file.name.lower(), _USUAL_GGUF)]
    chosen = [file for file in offered if file.name == named] if named else usual or offered
    if len(chosen) == 1:
        return chosen[0]
    names = ", ".join(file.name for file in offered) or "их нет"
    raise BadInputError(
        f"В {repository} не найдены нужные веса: укажите в llm.weights модель в safetensors или "
        f"{repository}/ФАЙЛ.gguf (такие файлы: {names})."
    )


def _link(place: Path, copy: Path) -> None:
    place.unlink(missing_ok=True)
    try:
        place.hardlink_to(copy)
    except OSError:
        shutil.copyfile(copy, place)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0
