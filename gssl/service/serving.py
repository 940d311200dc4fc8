"""Starting the service: all that can fail does so before it listens."""

import os
import socket
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from gssl.corpus.database import Database
from gssl.errors import InputError
from gssl.features.embedding import embed
from gssl.localdb import LocalDatabase, browser
from gssl.model.saved import SavedModel
from gssl.model.settings import LearningSettings
from gssl.progress import listening, note
from gssl.service.app import create_app
from gssl.service.model_app import create_model_app
from gssl.service.settings import Settings, as_address
from gssl.service.tokens import token_file

REQUEST_SECONDS = 3  # for open requests to end, after Ctrl-C


def run(settings: Settings, port: int, *, is_own_token: bool, model_file: Path | None = None) -> None:
    """Serve on `port` until Ctrl-C or SIGTERM: the stored corpora, or else only the saved model in `model_file`.

    With the port 0, a free one is chosen. A note gives the address. If the token is the service's own, another gives a
    link that signs in. The token stands after the link's #, so no request carries it in its address.
    """
    with _bind(settings.host, port) as listener, ExitStack() as cleanup:
        url = _url(settings.host, listener.getsockname()[1])
        if model_file:
            app = create_model_app(SavedModel.load(model_file), settings)
            notes = [f"Serving the model at {url}/ with POST /predict. Stop with Ctrl-C."]
        else:
            app = _whole_app(cleanup.enter_context(closing(Database())), settings)
            notes = [f"Serving the page at {url}/ and the API's docs at {url}/docs. Stop with Ctrl-C."]
            notes += [f"This link signs you in: {url}/#token={settings.token}"] if is_own_token else []
        notes += [f"Scripts find the token in {token_file()}"] if is_own_token else []
        # No access log: an address holds what the user searched for.
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=REQUEST_SECONDS
        )
        listener.listen()
        for message in notes:
            note(message)
        with listening(None), suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _whole_app(database: Database, settings: Settings) -> FastAPI:
    if model := LearningSettings(embedding=settings.embedding).embedding_model:
        embed(["a"], model, keep=False)
    return create_app(database, settings, _browser_link(database.connect().address, settings))


def _bind(host: str, port: int) -> socket.socket:
    # Without IPPROTO_TCP, asyncio leaves Nagle's delay on.
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":  # else a stopped service's closing connections would hold its port
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Set --port or --host.") from error
    return listener


def _url(host: str, port: int) -> str:
    address = as_address(host)
    if address and address.is_unspecified:
        return f"http://localhost:{port}"
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}"


def _browser_link(address: str, settings: Settings) -> Callable[[str], str | None]:
    if settings.browser_url:
        return partial(browser.editor_link, settings.browser_url)
    local = LocalDatabase().status()
    return partial(browser.link, local) if local and local.uri == address else lambda query: None
