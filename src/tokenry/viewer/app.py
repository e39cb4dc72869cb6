"""The viewer's server: it answers only this machine, and only about the tokenizers it was given."""

import logging
import mimetypes
import socket
from collections.abc import Callable
from functools import cache
from pathlib import Path

import msgspec

from tokenry.analysis.comparison import compare
from tokenry.analysis.tokenizers import Several, by_name
from tokenry.display import readable
from tokenry.errors import ArgumentError, FileError, Option, TokenryError
from tokenry.extras import needs
from tokenry.viewer.views import Data, PageText, Views, languages

with needs("viewer", "the viewer"):
    import uvicorn
    from starlette.applications import Starlette
    from starlette.concurrency import run_in_threadpool
    from starlette.exceptions import HTTPException
    from starlette.middleware import Middleware
    from starlette.middleware.trustedhost import TrustedHostMiddleware
    from starlette.requests import ClientDisconnect, Request
    from starlette.responses import FileResponse, Response
    from starlette.routing import Mount, Route
    from starlette.staticfiles import StaticFiles

HOST, PORT = "127.0.0.1", 8765
MAX_BODY = 2_000_000  # bytes
STATIC = Path(__file__).parent / "static"
POLICY = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"
VIEWS = {"tokens": Views.tokens, "stages": Views.stages, "merges": Views.merges}


class Query(msgspec.Struct, forbid_unknown_fields=True):
    """The JSON that the page sends. The fields are those of `PageText`."""

    text: str
    template: bool = True
    special: bool = False
    whole: bool = True


def create_app(tokenizers: Several) -> Starlette:
    """Return the web application that serves the page, and its data for these tokenizers."""
    named = by_name(tokenizers)
    if not named:
        raise ArgumentError("there is no tokenizer to show; name at least one")
    panels = {readable(name): Views(tokenizer) for name, tokenizer in named.items()}
    comparison = cache(lambda: compare(dict(zip(panels, named.values(), strict=True))))

    def index(request: Request) -> Response:
        return FileResponse(STATIC / "index.html", headers={"Content-Security-Policy": POLICY})

    def costs(request: Request) -> Response:
        return _json(languages(comparison()))

    async def view(request: Request) -> Response:
        if not (make := VIEWS.get(request.path_params["view"])):
            raise HTTPException(404)
        page_text = await _read_text(request)
        # A long text's data is large, so one tokenizer's is held at a time.
        encoded = (msgspec.json.encode(_panel(make, *panel, page_text)) for panel in panels.items())
        return _json(await run_in_threadpool(lambda: list(map(msgspec.Raw, encoded))))

    # Windows' registry may call these plain text, and a browser would then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    routes = [
        Route("/", index),
        Route("/api/costs", costs),
        Route("/api/{view}", view, methods=["POST"]),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    # Another site can point its own name at this address, but its requests then carry that name.
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])
    return Starlette(routes=routes, middleware=[hosts])


class _Server(uvicorn.Server):
    """A server that stops at once on Ctrl-C, without waiting for answers that are under way."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)  # or it logs each as lost


def serve(tokenizers: Several, port: int = PORT, ready: Callable[[str], object] = print) -> None:
    """Serve the viewer on 127.0.0.1 until the process is interrupted.

    `tokenizers` are as in `compare`. Port 0 takes any that is free. `ready` is called with the
    page's address once the server listens.
    """
    config = uvicorn.Config(create_app(tokenizers), lifespan="off", log_level="warning")
    server = _Server(config)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]  # which goes on with the address
        message = f"cannot listen on port {port}: {cause}; choose another "
        raise FileError(message, Option("port")) from None
    with listener:
        # Accepted connections inherit this. Without it a short answer waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        ready(f"http://{HOST}:{listener.getsockname()[1]}/")
        server.run([listener])


async def _read_text(request: Request) -> PageText:
    """Read and check the body of a request from the page."""
    # Another site's page cannot send this type without asking first.
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "Send application/json.")
    body = bytearray()
    try:
        async for block in request.stream():
            body += block
            if len(body) > MAX_BODY:
                raise HTTPException(413, f"The text is over the limit of {MAX_BODY:,} bytes.")
        query = msgspec.json.decode(body, type=Query)
    except (ClientDisconnect, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise HTTPException(400, f"The request is not valid: {error}") from None
    return PageText(query.text, query.template, query.special, query.whole)


def _panel(
    make: Callable[[Views, PageText], Data], name: str, views: Views, page_text: PageText
) -> Data:
    """Return one tokenizer's data for a view, or the error that stopped it."""
    tokenizer = views.tokenizer
    about = {
        "name": name,
        "model": type(tokenizer.spec.model).__name__,
        "size": tokenizer.vocab_size,
        "unknown": views.unknown,
    }
    try:
        return about | make(views, page_text)
    except TokenryError as error:  # one tokenizer's trouble leaves the others on show
        return about | {"error": str(error)}


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")
