"""How fast conversion is, how it grows with a file, and whether publishers' files agree.

python -m evaluation.conversion FILE...            time and memory; a PDF against PyMuPDF alone
python -m evaluation.conversion --growth PDF       the same for its first eighth, quarter and half
python -m evaluation.conversion --compare FILE...  provisions that differ from the first file's
"""

import argparse
import difflib
import multiprocessing
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil
import pymupdf

from evaluation.usage import watching
from ingest.convert import convert
from kg.citations.numbering import articles_of
from kg.law.tree import Statute

_SHARES = (1 / 8, 1 / 4, 1 / 2)


@dataclass(frozen=True)
class Measurement:
    provisions: int
    # Of the processor, the best of the repeats: other work on the machine adds little to it.
    seconds: float
    pages: int | None
    extraction_seconds: float | None


@dataclass(frozen=True)
class Agreement:
    provisions: int
    # By id, a line for each file that disagrees with the first.
    differences: dict[str, list[str]]

    @property
    def share(self) -> float:
        return 1 - len(self.differences) / self.provisions


def compare(statutes: Sequence[Statute]) -> Agreement:
    """A provision agrees if its id, kind, title, text and repeal are the same in every form."""
    first, *others = (
        {
            p.id: f"{p.kind} {'утратило силу' * p.repealed} {p.title} {p.text}".split()
            for article in articles_of(statute)
            for p in article.walk()
        }
        for statute in statutes
    )
    ids = dict.fromkeys(id_ for form in (first, *others) for id_ in form)
    differences: dict[str, list[str]] = {}
    for id_ in ids:
        for place, form in enumerate(others, 2):
            if (expected := first.get(id_, [])) != (found := form.get(id_, [])):
                changed = (word for word in difflib.ndiff(expected, found) if word[0] in "+-")
                words = " ".join(f"[{word[0]}{word[2:]}]" for word in changed)
                differences.setdefault(id_, []).append(f"файл {place}: {words[:200]}")
    return Agreement(len(ids), differences)


def measure(path: Path, repeats: int) -> Measurement:
    conversions, extractions = [], []
    for _ in range(repeats):
        if path.suffix.lower() == ".pdf":
            extractions.append(_timed(lambda: _extract(path))[0])
        conversions.append(_timed(lambda: _convert(path)))
    seconds, provisions = min(conversions)
    pages = len(pymupdf.open(path)) if extractions else None
    return Measurement(provisions, seconds, pages, min(extractions, default=None))


def _convert(path: Path) -> int:
    return sum(sum(found.report.counts.values()) for found in convert(path))


def _extract(path: Path) -> int:
    """PyMuPDF's own spans, without the pictures that it would also copy by default."""
    with pymupdf.open(path) as document:
        return sum(len(page.get_text("dict", flags=pymupdf.TEXTFLAGS_TEXT)) for page in document)


def _timed(work: Callable[[], int]) -> tuple[float, int]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def _row(path: Path, repeats: int) -> str:
    """Each file in a process of its own, whose memory is sampled from outside."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        [worker] = (psutil.Process(child.pid) for child in multiprocessing.active_children())
        with watching([worker]) as usage:
            found = pool.apply(measure, (path, repeats))
    alone = found.extraction_seconds
    against = f"{alone:.2f} | {found.seconds / alone:.1f}" if alone else " | "
    return (
        f"| {path.name} | {found.pages or ''} | {found.provisions} | {found.seconds:.2f} "
        f"| {against} | {usage.peak_mib:.0f} |"
    )


def _beginnings(path: Path, folder: Path) -> list[Path]:
    parts = []
    for share in _SHARES:
        with pymupdf.open(path) as document:
            document.select(range(max(round(len(document) * share), 1)))
            parts.append(folder / f"{share:.0%}.pdf")
            document.save(parts[-1])
    return [*parts, path]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--growth", action="store_true")
    mode.add_argument("--compare", action="store_true")
    options = parser.parse_args()
    if options.compare:
        agreement = compare([convert(path)[0].statute for path in options.files])
        print(f"Положений: {agreement.provisions}, совпадают во всех файлах: {agreement.share:.1%}")
        for id_, lines in agreement.differences.items():
            print(id_, *lines, sep="\n  ")
        return
    print("| Файл | Страниц | Положений | Секунд | PyMuPDF, с | Отношение | Память, МиБ |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for path in options.files:
            for part in _beginnings(path, Path(folder)) if options.growth else [path]:
                print(_row(part, options.repeats), flush=True)


if __name__ == "__main__":
    main()
