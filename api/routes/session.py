"""The browser's login. The cookie holds the key, so revoking it ends the session at once."""

from fastapi import APIRouter, Response
from fastapi import Request as HttpRequest
from pydantic import BaseModel, Field

from api.access.identity import COOKIE, Identity
from api.access.user import CurrentUser
from api.schemas import Request

router = APIRouter(prefix="/v1/session", tags=["access"])


class Login(Request):
    key: str = Field(max_length=200, examples=["pg_…"])


class Session(BaseModel):
    name: str
    role: str
    login_required: bool


@router.get("")
def session(user: CurrentUser, http: HttpRequest) -> Session:
    """Who the caller is."""
    return Session(name=user.name, role=user.role, login_required=_identity(http).login_required())


@router.post("")
def log_in(login: Login, http: HttpRequest, response: Response) -> Session:
    """Exchange a key for a cookie."""
    user = _identity(http).holder(login.key, http)
    # Behind a proxy that ends TLS, the page's origin is what shows the scheme.
    secure = http.headers.get("origin", str(http.url)).startswith("https:")
    response.set_cookie(COOKIE, login.key.strip(), httponly=True, samesite="strict", secure=secure)
    return Session(name=user.name, role=user.role, login_required=True)


@router.delete("", status_code=204)
def log_out(response: Response) -> None:
    """Forget the cookie."""
    response.delete_cookie(COOKIE)


def _identity(http: HttpRequest) -> Identity:
    identity: Identity = http.app.state.identity
    return identity
