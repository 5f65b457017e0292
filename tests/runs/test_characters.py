import io
import json
import unicodedata

import docx
import pytest

from steering.opinion import formats
from steering.opinion.blocks import Block, Style
from steering.opinion.characters import printable_json

UNSEEN = "".join(
    character
    for character in map(chr, range(0x2100))
    if not character.isspace()
    and (
        unicodedata.category(character) == "Cc"
        or unicodedata.name(character, "").startswith(
            ("LEFT-TO-RIGHT", "RIGHT-TO-LEFT", "POP DIRECTIONAL", "FIRST STRONG")
        )
    )
)


@pytest.mark.parametrize("style", Style)
def test_no_format_keeps_a_control_or_direction_character(style):
    blocks = [Block(style, f"срок\u202e 01 дней {UNSEEN}")]
    document = docx.Document(io.BytesIO(formats.docx(blocks)))
    in_word = " ".join(document.element.xpath("//w:t/text()"))
    for text in (formats.markdown(blocks), formats.plain(blocks), in_word):
        assert "срок 01 дней" in text
        assert not set(text) & set(UNSEEN)


def test_json_escapes_them_and_loses_nothing():
    document = printable_json(json.dumps(f"срок{UNSEEN}", ensure_ascii=False))
    assert not set(document) & set(UNSEEN)
    assert json.loads(document) == f"срок{UNSEEN}"
