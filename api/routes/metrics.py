"""GET /metrics."""

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

router = APIRouter(tags=["operations"])


@router.get("/metrics", response_class=PlainTextResponse)
def metrics() -> PlainTextResponse:
    """This process's counters, in Prometheus's format."""
    return PlainTextResponse(generate_latest(), media_type=CONTENT_TYPE_LATEST)
