"""A user, and what they may do. Each role includes those before it."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    READER = "reader"
    REVIEWER = "reviewer"
    ADMIN = "admin"

    @property
    def title_ru(self) -> str:
        return {"reader": "читатель", "reviewer": "проверяющий", "admin": "администратор"}[self]

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


@dataclass(frozen=True)
class User:
    name: str
    role: Role


# The home's owner: on the command line, and on loopback while there are no keys.
LOCAL = User("local", Role.ADMIN)
