"""A user, and what they may do. Each role includes those before it."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    READER = "reader"
    REVIEWER = "reviewer"
    ADMIN = "admin"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


@dataclass(frozen=True)
class User:
    name: str
    role: Role


# On loopback with no keys, and on the command line, there is one user.
LOCAL = User("local", Role.ADMIN)
