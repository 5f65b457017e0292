"""Markdown that another program or a person wrote, with no regard to our own form."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ingest.blocks import Source
from ingest.readers.format import Format
from ingest.readers.html import read_html
from ingest.readers.spelling import visible
from ingest.readers.text import decode, is_wrapped
from kg.progress import Progress

_FRONT_MATTER = re.compile(r"\A---\n(?>[\w-]+:.*\n|[ -].*\n)+---\n")


def _read(data: bytes, progress: Progress) -> Source:
    text = _FRONT_MATTER.sub("", visible(decode(data)))
    # A line is a paragraph, as in a text file, unless lines are wrapped.
    parser = MarkdownIt("commonmark", {"breaks": not is_wrapped(text.split("\n"))})
    parser.enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(text)
    _keep_printed_numbers(tokens)
    return read_html(parser.renderer.render(tokens, parser.options, {}))


def _keep_printed_numbers(tokens: list[Token]) -> None:
    """A renderer numbers a list itself, and would turn 1, 2, 5 into 1, 2, 3."""
    number = ""
    for token in tokens:
        if token.tag == "ol":
            token.tag = "ul"
        elif token.type == "list_item_open" and token.info:
            number += f"{token.info}{token.markup} "
        elif token.children is not None and number:
            token.children.insert(0, Token("text", "", 0, content=number))
            number = ""


FORMAT = Format((".md", ".markdown"), _read)
