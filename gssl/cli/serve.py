"""`gssl serve`: the HTTP service and its page."""

import os
from pathlib import Path

import click

MEGABYTE = 1_000_000


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="A name that clients use for this machine.")
@click.option("--embedding", metavar="MODEL", help="For every run: `default`, an ONNX model, or `none`.")
@click.option("--max-upload", type=click.IntRange(1), default=500, show_default=True, metavar="MB", help="Of a file.")
@click.option("--browser-url", metavar="URL", help="Of Neo4j Browser, for the page's links, if NEO4J_URI is set.")
@click.option("--model", type=click.Path(path_type=Path), metavar="FILE", help="Only label new texts, with no Neo4j.")
def serve(
    port: int,
    host: str,
    allow_host: tuple[str, ...],
    embedding: str | None,
    max_upload: int,
    browser_url: str | None,
    model: Path | None,
) -> None:
    """Serve a page for reviewing labels, and an HTTP API.

    Every client must send a token. Unless GSSL_TOKEN gives one, gssl makes one, keeps it in a file that only you can
    read, and prints a link that signs you in.
    """
    from gssl.service import Settings, run
    from gssl.service.tokens import own_token

    if model and (embedding or browser_url):
        raise click.UsageError("A saved model has its own embedding, and no page. Drop --embedding and --browser-url.")
    given_token = os.environ.get("GSSL_TOKEN")
    settings = Settings(
        host=host,
        token=given_token or own_token(),
        names=allow_host,
        embedding=embedding,
        max_upload=max_upload * MEGABYTE,
        browser_url=browser_url,
    )
    run(settings, port, is_own_token=not given_token, model_file=model)
