"""The caller of a route, and the roles that a route may require."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request

ROLES = ("reader", "reviewer", "admin")


@dataclass(frozen=True)
class User:
    name: str
    role: str


# On loopback with no keys, and on the command line, there is one user.
LOCAL = User("local", "admin")


def current_user(request: Request) -> User:
    return getattr(request.state, "user", LOCAL)


CurrentUser = Annotated[User, Depends(current_user)]


def _with_role(user: User, role: str) -> User:
    if ROLES.index(user.role) < ROLES.index(role):
        raise HTTPException(403, f"Нужна роль {role}: попросите такой ключ у администратора.")
    return user


def reviewer(user: CurrentUser) -> User:
    return _with_role(user, "reviewer")


def admin(user: CurrentUser) -> User:
    return _with_role(user, "admin")


Reviewer = Annotated[User, Depends(reviewer)]
Admin = Annotated[User, Depends(admin)]
