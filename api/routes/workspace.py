"""What this server offers, so that the pages show only what will work."""

from fastapi import APIRouter
from pydantic import BaseModel

from api.routes.dependencies import App
from ingest.convert import MAX_BYTES, SUFFIXES
from retrieval.options import Mode

router = APIRouter(tags=["access"])


class Workspace(BaseModel):
    # Whether a chat model is configured, and whether opinions can be released to a webhook.
    model: bool
    releases: bool
    mode: Mode
    # Of an upload.
    suffixes: list[str]
    max_bytes: int
    # Changes whenever an edition is loaded, replaced or removed.
    library: str


@router.get("/v1/workspace")
def workspace(app: App) -> Workspace:
    """The default mode, the upload limits, and which features are configured."""
    return Workspace(
        model=app.engine is not None,
        releases=app.settings.tools.webhook_url is not None,
        mode=app.settings.retrieval.mode,
        suffixes=sorted(SUFFIXES),
        max_bytes=MAX_BYTES,
        library=app.library.catalogue().stamp,
    )
