"""An amending act quotes whole articles of another: their numbers are not its own."""

import re

from ingest.blocks import Block
from ingest.structure.markers import article_heading, marker
from ingest.structure.numbers import follows

_OPENS = re.compile(r"[«“„]|(?:^|(?<=[\s(]))\"(?=\S)")
_CLOSES = re.compile(r"[»”]|(?<=[^\s(])\"")
# Nested quotation marks are closed only once, so a count alone would never end.
_ENDS = re.compile(r"[.;:,][\"»”][.;,]?$")


def quoted_blocks(blocks: list[Block]) -> set[int]:
    """The places of the blocks that lie in a quotation of several paragraphs."""
    quoted: set[int] = set()
    run: list[int] = []
    depth, previous, article = 0, "", ""
    for place, block in enumerate(blocks):
        if not block.is_text:
            continue
        text = block.text
        heading = article_heading(text)
        if heading and (not run or follows(article, heading.numbers[0])):
            article, run = heading.numbers[-1], []
        elif run or (previous.endswith(":") and text.startswith(('"', "«", "“", "„"))):
            depth = (depth if run else 0) + len(_OPENS.findall(text)) - len(_CLOSES.findall(text))
            run.append(place)
            is_whole = len(run) == 1 and text.endswith(('";', "»;")) and not _goes_on(blocks, place)
            if depth <= 0 or _ENDS.search(text) or is_whole:
                quoted.update(run)
                run = []
        previous = text
    return quoted


def _goes_on(blocks: list[Block], place: int) -> bool:
    """Whether the next paragraph has the next number after the quoted one."""
    own = marker(blocks[place].text[1:])
    below = next((marker(b.text) for b in blocks[place + 1 : place + 4] if b.is_text), None)
    is_inserted = own is not None and "." in own.numbers[0]
    return bool(own and below and is_inserted and follows(own.numbers[0], below.numbers[0]))
