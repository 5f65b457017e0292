"""Two fictional acts and a procedure, for tests that need law but no publisher's file.

8001-ФЗ «О городских оранжереях» has definitions (ст. 2), a long list (ст. 6), a part with an
announced change (ч. 3 ст. 8), a list of deadlines (ч. 3.1 ст. 9) and references. Its edition of
2022 gives thirty days in ч. 2 ст. 4, where that of 2024 gives ten working days.
8002-ФЗ «О маяках» has unnumbered parts (ст. 3) and fines (ст. 5).
"""

import shutil
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
PROCEDURE = "plant-loss"
LOSS = "В какой срок смотритель должен уведомить ботанический совет о гибели редкого растения?"
NOTICE = "ч. 3.1 ст. 9 8001-ФЗ"

# The older edition has the same text but for these words.
_IN_2022 = {
    "\n\n(в ред. Федерального закона от 08.08.2024 N 8233-ФЗ)": "",
    "Федеральных законов от 14.07.2022 N 8266-ФЗ, от 08.08.2024 N 8233-ФЗ": (
        "Федерального закона от 14.07.2022 N 8266-ФЗ"
    ),
    "десяти рабочих дней": "тридцати дней",
    "КонсультантПлюс: примечание.\n\nС 01.07.2025 ч. 3 ст. 8 излагается в новой редакции.\n\n": "",
}


@cache
def statutes():
    """8001-ФЗ of 2022 and of 2024, and 8002-ФЗ."""
    from ingest.convert import convert

    current = older = (FOLDER / "greenhouses.txt").read_text("utf-8")
    for new, old in _IN_2022.items():
        older = older.replace(new, old)
    texts = older, current, (FOLDER / "lighthouses.txt").read_text("utf-8")
    return [convert(Path("act.txt"), data=text.encode())[0].statute for text in texts]


def with_procedure(home):
    """The home, once the procedure is in it."""
    (home / "procedures").mkdir(parents=True, exist_ok=True)
    shutil.copy(FOLDER / f"{PROCEDURE}.yaml", home / "procedures")
    return home
