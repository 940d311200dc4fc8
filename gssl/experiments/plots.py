"""Learning curves and word clouds. Figures are made without pyplot, so no display is needed."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from numpy.typing import NDArray

from gssl.errors import InputError, MissingExtraError

try:
    from matplotlib.figure import Figure
    from matplotlib.font_manager import FontProperties, findfont
    from matplotlib.ft2font import FT2Font
    from wordcloud import WordCloud
except ImportError as error:
    raise MissingExtraError("Drawing", "experiments") from error

from gssl.progress import note

MOST_CLOUDS = 100
CLOUD_WORDS = 60
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc3311")


def learning_curves(
    title: str, budgets: Sequence[int], curves: Mapping[str, NDArray], printed: Mapping[str, Mapping[int, float]]
) -> Figure:
    """Plot each method's mean macro-F1 and its deviation against the `budgets`, in labels a class.

    `curves` has an array (draws, budgets) for each method, and `printed` the thesis's own points.
    """
    figure = Figure(figsize=(7, 4.4), dpi=110, layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="labels a class", ylabel="macro-F1 (%), mean and deviation")
    for (name, scores), colour in zip(curves.items(), _COLOURS, strict=False):
        deviations = scores.std(axis=0, ddof=1) if len(scores) > 1 else None
        label = f"{name}, {len(scores)} draw{'s' * (len(scores) > 1)}"
        axes.errorbar(budgets, scores.mean(axis=0), deviations, color=colour, label=label, capsize=2, linewidth=1.3)
        points = printed.get(name, {})
        axes.plot(list(points), list(points.values()), "D", color=colour, markerfacecolor="none", markersize=7)
    if any(printed.values()):
        axes.plot([], [], "D", color="grey", markerfacecolor="none", label="as given in the thesis")
    axes.set_title(title, parse_math=False)
    axes.set_xticks(budgets, [str(budget) for budget in budgets])
    axes.minorticks_off()
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right")
    return figure


def word_clouds(weights: Mapping[str, Mapping[str, float]], font: Path | None = None) -> Figure:
    """Draw one cloud for each class in `weights`, from its words' positive weights, in the given `font` file."""
    if len(weights) > MOST_CLOUDS:
        raise InputError(
            f"{len(weights)} clouds do not fit one picture; {MOST_CLOUDS} do. Choose classes with --label."
        )
    font_file = str(font or findfont("DejaVu Sans"))
    _check_font(font_file, "".join(word for words in weights.values() for word in words))
    columns = math.ceil(math.sqrt(len(weights)))
    rows = math.ceil(len(weights) / columns)
    figure = Figure(figsize=(4.2 * columns, 2.9 * rows), dpi=100, layout="constrained")
    for place, (label, words) in enumerate(weights.items(), 1):
        cloud = WordCloud(
            font_file,
            width=420,
            height=250,
            max_words=len(words),
            max_font_size=56,
            background_color="white",
            colormap="Dark2",
            prefer_horizontal=1,
            random_state=0,
        )
        axes = figure.add_subplot(rows, columns, place)
        axes.imshow(cloud.generate_from_frequencies(words).to_array())
        axes.set_title(label, parse_math=False, fontproperties=FontProperties(fname=font_file, size=13))
        axes.set_axis_off()
    return figure


def _check_font(font_file: str, characters: str) -> None:
    try:
        has = FT2Font(font_file).get_charmap()
    except RuntimeError as error:
        raise InputError(f"{font_file} is not a font. Give a .ttf or .otf file.") from error
    if missing := sorted({character for character in characters if ord(character) not in has}):
        note(f"The font lacks {len(missing)} of the characters, such as {missing[0]!r}. Give another with --font.")
