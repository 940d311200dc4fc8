"""The `gssl` command."""

import atexit
import gc
import logging
from importlib import import_module
from typing import Any

import click

from gssl.errors import GsslError, shown
from gssl.progress import listening

# Each command's module, in the order of --help. The modules import what they need inside their commands.
SECTIONS = {
    "Label a corpus": {
        "run": "learn",
        "ingest": "store",
        "propagate": "learn",
        "predictions": "learn",
        "predict": "learn",
    },
    "Improve its labels": {
        "discover": "review",
        "suggest": "review",
        "ask": "learn",
        "label": "labels",
        "classes": "labels",
        "history": "labels",
        "undo": "labels",
        "explain": "review",
        "audit": "review",
        "serve": "serve",
    },
    "Measure it": {"check": "trust", "report": "trust", "evaluate": "review"},
    "Explore it": {"query": "query", "words": "words", "pairs": "words", "export": "store"},
    "Take it with you": {"save": "store", "backup": "store", "restore": "store"},
    "Look after it": {"list": "store", "remove": "store", "rebuild": "store", "drop": "store", "db": "db"},
    "Rerun the papers": {"reproduce": "reproduce"},
}
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}


class _Commands(click.Group):
    """The `gssl` group: it imports a command only when needed, and shows gssl's errors without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"gssl.cli.{_MODULES[cmd_name]}")).values()
        return next(member for member in members if isinstance(member, click.Command) and member.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(title):
                formatter.write_dl([(f"{command.name:11}", command.get_short_help_str(90)) for command in commands])

    def invoke(self, ctx: click.Context) -> Any:
        from gssl.cli.terminal import Terminal

        gc.set_threshold(50_000)  # imports and rows from Neo4j make many objects, and hardly any garbage
        atexit.register(gc.freeze)  # nor is there any to look for at the end
        # The driver logs each retry; what fails in the end reaches the user as an error.
        logging.getLogger("neo4j").addHandler(logging.NullHandler())
        try:
            with listening(Terminal()):
                return super().invoke(ctx)
        except GsslError as error:
            raise click.ClickException("\n".join(map(shown, str(error).split("\n")))) from error
        except BrokenPipeError:
            raise  # click ends quietly, as `gssl predictions | head` expects
        except OSError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="gssl")
def main() -> None:
    """Label thousands of texts from a few examples, on a graph of documents and words in Neo4j.

    Start with `gssl run FILE`. Without NEO4J_URI, gssl starts a Neo4j of its own.
    """
