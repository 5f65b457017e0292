"""Printed numbers, and what may follow what."""

import re

NUMBER = r"(?>\d{1,4}(?:[.-]\d{1,3}){0,4})"
LETTERS = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
# Drafters may pass over these when they letter a list.
_OPTIONAL_LETTERS = set("ёйъыь")
_LONGEST_RANGE = 300


def sort_key(number: str) -> tuple[int, ...]:
    return tuple(
        int(piece) if piece.isdecimal() else LETTERS.find(piece) + 1
        for piece in re.split(r"[.-]", number)
    )


def is_first(number: str) -> bool:
    return set(sort_key(number)) == {1}


def follows(previous: str, number: str) -> bool:
    """Whether nothing is missing between the two: 5 then 5.1, 5.2 then 6, 1.8 then 2.1."""
    before, after = sort_key(previous), sort_key(number)
    if after <= before:
        return False
    level = next((i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
    if level is None:
        return set(after[len(before) :]) == {1}
    if level == 0 and number[0].isalpha():
        stepped = set(LETTERS[before[0] : after[0] - 1]) <= _OPTIONAL_LETTERS
    else:
        stepped = after[level] == before[level] + 1
    return stepped and set(after[level + 1 :]) <= {1}


def expand(first: str, last: str) -> list[str]:
    """The numbers of a printed range. Inserted ones (4.1 in 3 - 5) cannot be known."""
    if first.isalpha() and last.isalpha():
        letters = LETTERS[LETTERS.find(first) : LETTERS.find(last) + 1]
        return [c for c in letters if c not in _OPTIONAL_LETTERS or c in (first, last)] or [first]
    start, end = re.fullmatch(r"(.*?)(\d+)", first), re.fullmatch(r"(.*?)(\d+)", last)
    if not start or not end:
        return [first, last]
    if start[1] == end[1]:
        steps = range(int(start[2]), int(end[2]) + 1)
        if 0 < len(steps) <= _LONGEST_RANGE:
            return [f"{start[1]}{step}" for step in steps]
    elif end[1] and len(sort_key(first)) < len(sort_key(last)):
        whole = end[1][:-1]
        return [*expand(first, whole), *expand(f"{end[1]}1", last)]
    elif start[1] and len(sort_key(first)) > len(sort_key(last)):
        return [first, *expand(start[1][:-1], last)[1:]]
    return [first, last]


def restore_indices(numbers: list[str]) -> list[str]:
    """Puts back the dot in a raised number that was saved flat: 18, 181, 19 holds 18.1."""
    restored = list(numbers)
    for place in range(1, len(numbers)):
        previous, number = restored[place - 1], numbers[place]
        whole = previous.partition(".")[0]
        guess = f"{whole}.{number.removeprefix(whole)}"
        if not (number.isdecimal() and number.startswith(whole)) or number == whole:
            continue
        if follows(previous, number) or not follows(previous, guess):
            continue
        # A real jump goes on upwards; a flattened number is followed by the old run.
        if any(follows(guess, later) for later in numbers[place + 1 : place + 40]):
            restored[place] = guess
    return restored
