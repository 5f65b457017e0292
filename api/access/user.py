"""The caller of a route, and the roles that a route may require."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request

from steering.runs.roles import Role, User


def current_user(request: Request) -> User:
    user: User = request.state.user
    return user


CurrentUser = Annotated[User, Depends(current_user)]


def _with_role(user: User, role: Role) -> User:
    if not user.role.includes(role):
        raise HTTPException(403, f"Нужна роль {role}: попросите такой ключ у администратора.")
    return user


def reviewer(user: CurrentUser) -> User:
    return _with_role(user, Role.REVIEWER)


def admin(user: CurrentUser) -> User:
    return _with_role(user, Role.ADMIN)


Reviewer = Annotated[User, Depends(reviewer)]
Admin = Annotated[User, Depends(admin)]
