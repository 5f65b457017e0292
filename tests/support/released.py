"""What the first release stored. It stands for users' data: never write it again.

`format-1-home.zip` holds the `home/`, a `backup.zip` of it, the fictional `sources/` that were
loaded, and the secrets of its keys in `keys.json`.

Acts: the sample; 9001-ФЗ in two editions; 9002-ФЗ, with notes, warnings, pages, a table and an
annex; 9003-ФЗ, repealed. Runs: a conversation of two turns and a paused run of `local`'s, and one
run each of `reader` and `former`, whose key is revoked. Grants: a publication that is done, a
release that is rejected, and a release and a removal that wait. One search by the reading tool.
The approved procedure `umbrella`.
"""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

_ARCHIVE = Path(__file__).parents[1] / "compatibility" / "format-1-home.zip"


@dataclass(frozen=True)
class Released:
    home: Path
    backup: Path
    sources: Path
    # By the user's name: local (admin), reviewer, reader, former.
    keys: dict[str, str]


def unpack(folder):
    with zipfile.ZipFile(_ARCHIVE) as archive:
        archive.extractall(folder)
    keys = json.loads((folder / "keys.json").read_text("ascii"))
    return Released(folder / "home", folder / "backup.zip", folder / "sources", keys)
