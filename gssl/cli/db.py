"""`gssl db`: the local Neo4j."""

import os
from typing import TYPE_CHECKING

import click

from gssl.cli.options import open_corpus
from gssl.errors import InputError

if TYPE_CHECKING:
    from gssl.localdb import LocalDatabase, Server

NOT_RUNNING_STATUS = 3  # as service managers have it


@click.group()
def db() -> None:
    """Start, stop and open the local Neo4j.

    gssl runs it whenever NEO4J_URI is not set. Its data is under GSSL_HOME.
    """


@db.command()
def start() -> None:
    """Start it, if it is not running."""
    _describe(_started())


@db.command()
def stop() -> None:
    """Stop it. The data stays."""
    click.echo("Stopped the local Neo4j." if _database().stop() else "The local Neo4j is not running.")


@db.command()
def status() -> None:
    """Show where it runs. The exit status is 3 if it does not."""
    server = _database().status()
    if server is None:
        click.echo("The local Neo4j is not running. `gssl db start` starts it.")
        raise click.exceptions.Exit(NOT_RUNNING_STATUS)
    _describe(server)


@db.command()
def env() -> None:
    """Print its address, user and password as NAME=value lines, after starting it if need be."""
    for name, value in _started().environment().items():
        click.echo(f"{name}={value}")


@db.command("open")
@click.option("--corpus", "corpus_name", metavar="NAME", help="The corpus to draw.  [default: the first by name]")
@click.option("--no-launch", is_flag=True, help="Only print the address.")
def open_browser(corpus_name: str | None, no_launch: bool) -> None:
    """Open Neo4j Browser on a picture of a corpus."""
    import webbrowser

    from gssl.corpus import corpora
    from gssl.corpus.browsing.overview import mark_opened, queries
    from gssl.localdb import browser

    if os.environ.get("NEO4J_URI") and _is_elsewhere(_database().status()):
        raise InputError(
            "NEO4J_URI names a server other than the local one. Unset it, or open that server's own Browser and "
            "import the files that `gssl query --browser-files FOLDER` writes."
        )
    server = _started()
    if corpus_name := corpus_name or next((record.name for record in corpora()), None):
        mark_opened(open_corpus(corpus_name).reader())
    # The same for every corpus, or Browser would list each favourite once for each.
    texts = {name: query.for_browser() for name, query in queries().items()}
    favourites, _ = browser.write_imports(_database().folder.path / "browser", texts)
    link = browser.link(server, queries()["overview"].for_browser(corpus_name))
    click.echo(link)
    click.echo(f"\nLog in as {_login(server)}.", err=True)
    if corpus_name:
        click.echo(f"Then press the blue Run arrow, to draw the largest classes of {corpus_name!r}.", err=True)
    else:
        click.echo("There is nothing to draw yet: load a corpus with `gssl run FILE`.", err=True)
    click.echo(
        f"For more queries, drop {favourites} on the page, only once: they follow the corpus that you open.", err=True
    )
    if not no_launch:
        webbrowser.open(link)


def _database() -> "LocalDatabase":
    from gssl.localdb import LocalDatabase

    return LocalDatabase()


def _started() -> "Server":
    server = _database().start()
    if server.started_now:
        click.echo("Started the local Neo4j. It keeps running until `gssl db stop`.", err=True)
    return server


def _describe(server: "Server") -> None:
    click.echo(f"The local Neo4j is running (pid {server.pid}).")
    click.echo(f"Bolt:    {server.uri}")
    click.echo(f"Browser: {server.browser_url}")
    click.echo(f"Login:   {_login(server)}")
    click.echo(f"Data:    {_database().folder.path}")
    if _is_elsewhere(server):
        click.echo("NEO4J_URI is set to another address, so other gssl commands use that server.", err=True)


def _login(server: "Server") -> str:
    return f"{server.username}, with the password that `gssl db env` prints"


def _is_elsewhere(server: "Server | None") -> bool:
    uri = os.environ.get("NEO4J_URI")
    return bool(uri) and (server is None or uri != server.uri)
