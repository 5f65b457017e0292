"""`python -m tests.support.settings_table` rewrites the table in docs/settings.md."""

import json
from pathlib import Path

from pydantic import SecretStr

from tests.compatibility.surface import settings

HEAD = "| Setting | Default | Meaning |\n|---|---|---|\n"


def table():
    def default(field):
        is_unset = field.default_factory or isinstance(field.default, SecretStr | None)
        return "" if is_unset else f"`{json.dumps(field.default, ensure_ascii=False)}`"

    rows = (
        f"| `{name}` | {default(field)} | {field.description} |\n" for name, field in settings()
    )
    return HEAD + "".join(rows)


if __name__ == "__main__":
    page = Path(__file__).parents[2] / "docs" / "settings.md"
    page.write_text(page.read_text("utf-8").partition(HEAD)[0] + table(), "utf-8")
