"""What publishers print beside an act and is not the issuer's: an enquiry, a summary."""

from ingest.blocks import Block, Role

_OPENING = 8
_LONGEST_ENQUIRY = 60


def mark(blocks: list[Block]) -> list[Block]:
    texts = [block.text for block in blocks]
    asked = next((n for n, text in enumerate(texts[:_OPENING]) if text.startswith("Вопрос:")), None)
    if asked is not None:
        answers = range(asked, min(asked + _LONGEST_ENQUIRY, len(blocks)))
        answered = next((n for n in answers if texts[n].startswith("Ответ:")), asked)
        # The enquirer's words must not pass for the ministry's.
        _as_notes(blocks[asked : answered + (texts[answered] == "Ответ:")])
    if "Обзор документа" in texts[-_LONGEST_ENQUIRY:]:
        start = len(texts) - 1 - texts[::-1].index("Обзор документа")
        # Garant's site has a link of the same words above the act.
        _as_notes(blocks[start:] if start > len(texts) // 2 else [])
    return blocks


def _as_notes(blocks: list[Block]) -> None:
    for block in blocks:
        if block.is_text:
            block.role = Role.NOTE_ON_NEXT
