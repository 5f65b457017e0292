"""Where YAML's own signs silently eat words that a person typed as text."""

import re

import yaml

_QUOTE = "возьмите весь текст в кавычки"
_COMMENT = re.compile(r"(?P<gap>\s*)#(?P<space> *)(?P<rest>[^\r\n]{0,30})")


def lost_words(key: yaml.Node, value: yaml.ScalarNode, source: str) -> str | None:
    """The cause, if the value cannot be all that its author meant."""
    typed = source[value.start_mark.index : value.end_mark.index]
    if sign := re.match(r"&\S*|!(?!!)\S*", typed):
        return f"«{sign[0]}» в начале текста YAML считает служебной пометкой: {_QUOTE}"
    if value.style == '"' and re.search(r"\b[A-Za-z]:\\\w", typed):
        return "в двойных кавычках \\ начинает особый знак: возьмите текст в одинарные"
    comment = _comment(key, value, source)
    if comment is None:
        return None
    is_number, is_glued = comment["rest"][:1].isdigit(), not comment["space"]
    if "\n" in comment["gap"] or _is_set_off(value, comment):
        is_text = is_number and is_glued
    else:
        is_text = is_number or is_glued
    return _dropped(comment) if is_text else None


def doubtful_words(key: yaml.Node, value: yaml.ScalarNode, source: str) -> str | None:
    """«Знак # обязателен» and «Срок # уточнить» cannot be told apart."""
    comment = _comment(key, value, source)
    if comment is None or "\n" in comment["gap"] or _is_set_off(value, comment):
        return None
    return _dropped(comment)


def _comment(key: yaml.Node, value: yaml.ScalarNode, source: str) -> re.Match[str] | None:
    """One that follows unquoted text on its line, or stands where its next line would."""
    comment = None if value.style else _COMMENT.match(source, value.end_mark.index)
    if comment is None or not comment["rest"]:
        return None
    _, line_break, indent = comment["gap"].rpartition("\n")
    return None if line_break and len(indent) <= key.start_mark.column else comment


def _is_set_off(value: yaml.ScalarNode, comment: re.Match[str]) -> bool:
    return len(comment["gap"]) > 1 or value.value.endswith((".", "!", "?"))


def _dropped(comment: re.Match[str]) -> str:
    return (
        f"всё с «{comment[0].strip()}» YAML считает комментарием: {_QUOTE} или, если это "
        "комментарий, перенесите его в строку выше"
    )
