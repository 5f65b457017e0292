"""A request whose body is a file, and a response that is one."""

from typing import Any
from urllib.parse import quote

from fastapi import HTTPException, Request, Response
from starlette.requests import ClientDisconnect

from kg.errors import BadInputError

_MEDIA_TYPES = {
    "md": "text/markdown; charset=utf-8",
    "csv": "text/csv",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def gives_files(*suffixes: str) -> dict[str, Any]:
    """For a route's decorator."""
    content: dict[str, Any] = {_MEDIA_TYPES[suffix]: {} for suffix in suffixes}
    return {"response_class": Response, "responses": {200: {"content": content}}}


def attachment(name: str, content: bytes) -> Response:
    return Response(
        content,
        media_type=_MEDIA_TYPES[name.rpartition(".")[2]],
        headers={"Content-Disposition": f'attachment; filename="{quote(name)}"'},
    )


async def received(request: Request, most: int) -> bytes:
    def require_small(size: int) -> None:
        if size > most:
            raise HTTPException(413, f"Файл больше {most // 2**20} МБ: разделите его.")

    declared = request.headers.get("content-length", "")
    require_small(int(declared) if declared.isdecimal() else 0)
    data = bytearray()
    try:
        async for chunk in request.stream():
            require_small(len(data) + len(chunk))
            data += chunk
    except ClientDisconnect as error:
        raise BadInputError("Файл передан не целиком: загрузите его снова.") from error
    return bytes(data)
