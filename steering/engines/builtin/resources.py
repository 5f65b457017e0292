"""Whether the machine has the memory and the disk for a model."""

import shutil
from pathlib import Path

import psutil

from kg.errors import UnavailableError
from kg.server.memory import machine_memory

GIGABYTE = 10**9
# Neo4j, the embedder, the reranker and the entailment model.
_REST_OF_PRODUCT = 4 * GIGABYTE
_SMALLER = "выберите в llm.weights модель поменьше"


def require_memory(needed: int) -> None:
    memory, total = psutil.virtual_memory(), machine_memory()
    if total < needed + _REST_OF_PRODUCT:
        raise UnavailableError(
            f"Мало памяти: модели нужно {_shown(needed)} и остальным частям "
            f"{_shown(_REST_OF_PRODUCT)}, а всего {_shown(total)}; {_SMALLER}."
        )
    if memory.available < needed:
        raise UnavailableError(
            f"Мало памяти: модели нужно {_shown(needed)}, а свободно {_shown(memory.available)}; "
            f"закройте другие программы или {_SMALLER}."
        )


def require_video_memory(needed: int) -> None:
    import torch

    if torch.cuda.is_available() and (free := torch.cuda.mem_get_info()[0]) < needed:
        raise UnavailableError(
            f"Мало видеопамяти: модели нужно {_shown(needed)}, а свободно {_shown(free)}; "
            f'{_SMALLER} или задайте llm.runtime = "onnx".'
        )


def require_disk(folder: Path, needed: int) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise UnavailableError(
            f"Мало места в {folder}: для установки модели нужно {_shown(needed)}, а свободно "
            f"{_shown(free)}; освободите диск или укажите другую папку в llm.folder."
        )


def _shown(size: int) -> str:
    return f"{size / GIGABYTE:.1f} ГБ".replace(".", ",")
