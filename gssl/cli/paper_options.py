"""The options of the two papers' methods, for the commands that learn or export."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

Command = Callable[..., Any]

PAPER_HEADING = "Options of the papers' methods, for study and comparison (see docs/papers.md)"


def _gamma(value: str) -> float | str:
    return "auto" if str(value).lower() == "auto" else float(value)


def _choice(names: str) -> click.Choice:
    return click.Choice(names.split(), case_sensitive=False)


# Spelled out here because importing the options' own modules would load SciPy for `--help`. A test holds them equal.
_CENTRALITY = _choice(
    "degree in-degree out-degree weighted-degree closeness clustering pagerank eigenvector betweenness"
)
WEIGHTING: dict[str, dict[str, Any]] = {
    "weighting": {
        "type": _choice("count tf tf-idf tw tw-idf tw-icw"),
        "help": "What DF holds: counts (the default), or graph-of-words weights (tw...).",
    },
    "window": {"type": int, "help": "Graph-of-words: join each word to the next N - 1. Default 3."},
    "centrality": {"type": _CENTRALITY, "metavar": "NAME", "help": f"One of: {', '.join(_CENTRALITY.choices)}."},
    "directed": {"is_flag": True, "help": "Graph-of-words: edges follow the text."},
    "weighted": {"is_flag": True, "help": "Graph-of-words: edges count their co-occurrences."},
    "pivot": {"type": float, "help": "Divide weights by 1 - b + b * length / mean length, with this b."},
    "max_terms": {"type": int, "help": "Keep only the N words most central in the corpus graph."},
    "corpus_centrality": {"type": _CENTRALITY, "metavar": "NAME", "help": "The centrality for tw-icw and --max-terms."},
}
THESIS: dict[str, dict[str, Any]] = {
    "df": {"type": _choice("tf tf-idf tf+tf-idf"), "help": "Thesis: document-word weights. Default tf+tf-idf."},
    "ff": {
        "type": _choice("transitions trigrams context average cooccurrence none"),
        "metavar": "NAME",
        "help": "Thesis: word-word weights: context (default), transitions, trigrams, average, cooccurrence or none.",
    },
    "normalise": {"type": _choice("incoming outgoing"), "help": "Thesis: what divides a transition's count."},
    "sentence_count": {"is_flag": True, "help": "Thesis: keep the $Start$ and $End$ nodes."},
    "dd_weight": {"type": float, "help": "Thesis: weight of the DD block. Default 1."},
    "df_weight": {"type": float, "help": "Thesis: weight of the DF blocks. Default 1."},
    "ff_weight": {"type": float, "help": "Thesis: weight of the FF block. Default 1."},
    "modulation": {"help": "Thesis: none, or any of cos, rbf and laplace joined by +. Default rbf+laplace."},
    "algorithm": {
        "type": _choice("propagation spreading"),
        "help": "Thesis: by default spreading with laplace, else propagation.",
    },
    "gamma": {
        "type": _gamma,
        "metavar": "VALUE|auto",
        "help": "Thesis: the RBF kernel's gamma, or auto to cross-validate. Default 5.",
    },
    "alpha": {"type": float, "help": "Thesis: the neighbours' share in spreading. Default 0.2."},
    "rounds": {"type": int, "help": "Thesis: the most rounds. Default 20."},
    "memory": {"type": float, "metavar": "GB", "help": "Thesis: the most that the exact kernel may take. Default 2."},
}


class PaperOption(click.Option):
    """An option of the papers' methods, which `CommandWithPaperOptions` lists in a section of its own."""


class CommandWithPaperOptions(click.Command):
    """A command whose `--help` lists the everyday options first, and the papers' options under their own heading.

    Use it as `@click.command(cls=CommandWithPaperOptions)`, together with `method_options` or `weighting_options`.
    """

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the two sections. Within each, the options keep the order in which they were declared."""
        usual_rows = []
        paper_rows = []
        for parameter in self.get_params(ctx):
            row = parameter.get_help_record(ctx)
            if row is None or not isinstance(parameter, click.Option):
                continue
            if isinstance(parameter, PaperOption):
                paper_rows.append(row)
            else:
                usual_rows.append(row)
        with formatter.section("Options"):
            formatter.write_dl(usual_rows)
        with formatter.section(PAPER_HEADING):
            formatter.write_dl(paper_rows)


def _gathering(specifications: dict[str, dict[str, Any]]) -> Callable[[Command], Command]:
    """A decorator that adds these options, and passes the ones that the user set as one `options` dict."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(*arguments: Any, **keywords: Any) -> Any:
            values = {name: keywords.pop(name) for name in specifications}
            options = {name: value for name, value in values.items() if value is not None}
            return command(*arguments, options=options, **keywords)

        for name, specification in reversed(specifications.items()):
            flag = f"--{name.replace('_', '-')}"
            gathered = click.option(flag, cls=PaperOption, default=None, **specification)(gathered)
        return gathered

    return decorate


weighting_options = _gathering(WEIGHTING)
method_options = _gathering(THESIS | WEIGHTING)
