"""How much an upload slows other users' searches on a running server.

python -m evaluation.uploading http://127.0.0.1:8000 scan.pdf

The file's act stays loaded afterwards, so use a server with a home of its own.
"""

import argparse
import json
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median

import httpx
import psutil

_ALONE = "без загрузки"
_QUESTIONS = (
    "В какой срок оператор отвечает на запрос",
    "Кто отвечает за вред, причинённый нарушением закона",
    "Когда согласие даётся в письменной форме",
)


@dataclass
class _Upload:
    step: str = "передача файла"
    last_event: str = ""

    def send(self, url: str, file: Path) -> None:
        query, content = {"name": file.name, "replace": "true"}, file.read_bytes()
        with httpx.stream(
            "POST", f"{url}/v1/uploads", params=query, content=content, timeout=None
        ) as response:
            for line in response.raise_for_status().iter_lines():
                if line.startswith("data:"):
                    self.last_event = line.removeprefix("data:")
                    self.step = json.loads(self.last_event).get("step", self.step)


def measure(url: str, file: Path, repeats: int) -> dict[str, list[float]]:
    """One client's seconds for a search, by the step of the upload in which it began."""
    seconds = defaultdict(list)
    with httpx.Client(base_url=url, timeout=None) as client:
        searches = _searches(client)
        for _ in _QUESTIONS:
            next(searches)
        seconds[_ALONE] = [next(searches) for _ in range(repeats)]
        upload = _Upload()
        sender = threading.Thread(target=upload.send, args=(url, file))
        sender.start()
        while sender.is_alive():
            seconds[upload.step].append(next(searches))
        if not json.loads(upload.last_event or "{}").get("acts"):
            raise SystemExit(f"Файл не загрузился: {upload.last_event}")
        # Before and after, so that a change in the machine's other work shows less.
        seconds[_ALONE] += [next(searches) for _ in range(repeats)]
    return seconds


def _searches(client: httpx.Client) -> Iterator[float]:
    for number in count():
        # No two alike, so that no cache answers.
        query = f"{_QUESTIONS[number % len(_QUESTIONS)]} в случае {number}?"
        start = time.perf_counter()
        client.post("/v1/search", json={"query": query}).raise_for_status()
        yield time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("url")
    parser.add_argument("file", type=Path)
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    seconds = measure(options.url.rstrip("/"), options.file, options.repeats)
    print("| Шаг загрузки | Поисков | Медиана, с | Наибольшее, с | Отношение медиан |")
    print("|---" * 5 + "|")
    for step, times in seconds.items():
        ratio = median(times) / median(seconds[_ALONE])
        print(f"| {step} | {len(times)} | {median(times):.2f} | {max(times):.2f} | {ratio:.1f} |")
    print(f"Средняя нагрузка: {psutil.getloadavg()[0]:.1f}; ядер: {psutil.cpu_count()}.")


if __name__ == "__main__":
    main()
