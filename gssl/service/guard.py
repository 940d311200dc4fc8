"""What every request passes first: its Host, its origin, its token and its size."""

import re
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gssl.service.settings import Settings

UPLOAD_PATH = "/jobs/upload"
PREVIEW_PATH = "/preview"
_PAGES = ("/", "/docs")
_WITHOUT_TOKEN = (*_PAGES, "/openapi.json", "/health")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::\d+)?")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """ASGI middleware that refuses a request with a wrong Host, origin, token or size before any route sees it.

    It also adds the security headers to every answer.
    """

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        path = scope["path"]
        headers = Headers(scope=scope)
        limit = self._settings.max_upload if path in (UPLOAD_PATH, PREVIEW_PATH) else self._settings.max_json
        send = _with_headers(send, path)
        try:
            self._check_host(headers)
            _check_origin(scope, headers)
            if path not in _WITHOUT_TOKEN and not path.startswith("/static/"):
                self._check_token(headers)
            length = headers.get("content-length", "")
            if length.isdecimal() and int(length) > limit:
                raise _too_large(limit)
        except HTTPException as refusal:
            await JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)(scope, receive, send)
        else:
            await self._app(scope, _counting(receive, limit), send)

    def _check_host(self, headers: Headers) -> None:
        found = _HOST.fullmatch(headers.get("host", "").lower())
        if not (found and self._settings.answers_to(found[1] or found[2])):
            raise HTTPException(403, "The service does not answer to this name. Add it with `gssl serve --allow-host`.")

    def _check_token(self, headers: Headers) -> None:
        scheme, _, sent = headers.get("authorization", "").partition(" ")
        if not (compare_digest(sent.strip().encode(), self._settings.token.encode()) and scheme.lower() == "bearer"):
            message = (
                "Send the service's token in the header `Authorization: Bearer TOKEN`. It is GSSL_TOKEN, or else in "
                "the file that `gssl serve` named when it started."
            )
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _check_origin(scope: Scope, headers: Headers) -> None:
    """Browsers say where a request comes from. Another site may link to a page, and do nothing else."""
    if scope.get("method") == "GET" and scope["path"] in _PAGES:
        return
    host = headers["host"].lower()
    origin = headers.get("origin")
    own_origin = origin is None or origin.lower() in (f"http://{host}", f"https://{host}")
    if not own_origin or headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise HTTPException(403, "Another site's page may not use this service.")


def _counting(receive: Receive, limit: int) -> Receive:
    """A chunked body states no length."""
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise _too_large(limit)
        return message

    return counted


def _too_large(limit: int) -> HTTPException:
    advice = f"Send it in parts; a file goes to {UPLOAD_PATH}, whose limit `gssl serve --max-upload` sets."
    return HTTPException(413, f"The body is larger than {limit / 1e6:g} MB. {advice}")


def _with_headers(send: Send, path: str) -> Send:
    # Our page can then not turn a string into HTML, even by mistake. Swagger UI has to.
    policy = _POLICY if path == "/docs" else f"{_POLICY}; require-trusted-types-for 'script'"

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update({**_HEADERS, "Content-Security-Policy": policy})
        await send(message)

    return sending
