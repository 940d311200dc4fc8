"""The report's pictures, as SVG. They carry their own colours, so the page needs no inline style."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

from gssl.trust.intervals import Interval
from gssl.trust.recall import Search
from gssl.trust.report import Report
from gssl.trust.splits import GroupShares

INK = "#2f55d4"  # curves and intervals
WASH = "#c9d5f8"  # bars and bands
LINE = "#dfe2e8"  # the grid
MUTED = "#5f6878"  # the axes' text
MARK = "#b3261e"  # the target and the cut-off
PALETTE = "#2f55d4", "#e08a1e", "#2a9d8f", "#c2418f", "#7a5bc7", "#8a9a2b", "#4aa8e0", "#a3563a"  # the largest classes
WIDTH = 640
HEIGHT = 280
LEFT = 62
TOP = 12
RIGHT = 24
BOTTOM = 44
ROW = 24  # the height of a bar, or of a line of the legend
NAME_WIDTH = 150

Scale = Callable[[float], float]


def bar(share: Interval, largest: float) -> str:
    """Draw a `share` as a bar, with its interval as a line across its end. The share `largest` fills the width."""
    value, low, high = (1 + 158 * each / (largest or 1) for each in share)
    return (
        f'<svg width="160" height="14" aria-hidden="true"><rect y="1" width="{value:.1f}" height="12" fill="{WASH}"/>'
        f'<path d="M{low:.1f} 3v8m0-4H{high:.1f}m0-4v8" stroke="{INK}" stroke-width="1.5" fill="none"/></svg>'
    )


def split_bars(groups: Mapping[str, GroupShares], labels: Sequence[Any]) -> str:
    """Draw a bar for each of the `groups`, with a part for each of the first `labels`, and one for all the others."""
    coloured = dict(zip(labels, PALETTE, strict=False))
    totals = [sum(share.value for share in (group.shares or {}).values()) for group in groups.values()]
    scale = (WIDTH - NAME_WIDTH - RIGHT) / max(1, *totals)  # tags may add up to more than 1
    parts = []
    for row, (name, group) in enumerate(groups.items()):
        top = ROW * row
        parts.append(f'<text x="{NAME_WIDTH - 8}" y="{top + 14}" text-anchor="end">{_cut(name, 22)}</text>')
        if not group.shares:
            parts.append(f'<text x="{NAME_WIDTH}" y="{top + 14}">not known</text>')
            continue
        left = float(NAME_WIDTH)
        for label in labels:
            share = group.shares[label]
            width = scale * share.value
            parts.append(
                f'<rect x="{left:.1f}" y="{top}" width="{width:.1f}" height="{ROW - 4}" stroke="#fff" '
                f'fill="{coloured.get(label, LINE)}"><title>{escape(f"{label}: {share}")}</title></rect>'
            )
            if width > 32 and label in coloured:
                parts.append(f'<text x="{left + 4:.1f}" y="{top + 14}" fill="#fff">{share.value:.0%}</text>')
            left += width

    legend = [*coloured.items(), *[("all others", LINE)] * (len(labels) > len(coloured))]
    for place, (label, colour) in enumerate(legend):
        line, column = divmod(place, 3)
        x = column * WIDTH // 3
        y = ROW * (len(groups) + line) + 8
        parts.append(f'<rect x="{x}" y="{y}" width="12" height="12" fill="{colour}"/>')
        parts.append(f'<text x="{x + 18}" y="{y + 11}">{_cut(str(label), 30)}</text>')
    height = ROW * (len(groups) + (len(legend) + 2) // 3) + 8
    return _picture("The shares in each group", [f'<g fill="{MUTED}" font-size="12">', *parts, "</g>"], height)


def _cut(text: str, length: int) -> str:
    return escape(text if len(text) <= length else f"{text[: length - 1]}…")


def precision_curve(report: Report) -> str:
    """Draw the report's precision against coverage, with its 95% band, the precision asked for, and any cut-off."""
    least = min(min(point.precision.low for point in report.curve), report.precision - 0.05) // 0.1 * 0.1
    x, y, axes = _axes((0, 1), (max(least, 0), 1), "{:.0%}", "documents labelled, surest first", "right")

    def line(part: int, step: int = 1) -> str:
        return " ".join(f"{x(point.coverage):.1f},{y(point.precision[part]):.1f}" for point in report.curve[::step])

    target = y(report.precision)
    parts = [
        f'<polygon points="{line(1)} {line(2, -1)}" fill="{WASH}" opacity="0.7"/>',
        f'<polyline points="{line(0)}" fill="none" stroke="{INK}" stroke-width="2"/>',
        f'<path d="M{LEFT} {target:.1f}H{x(1)}" stroke="{MARK}" stroke-dasharray="5 4"/>',
    ]
    if report.cutoff:
        parts.append(f'<path d="M{x(report.cutoff.coverage):.1f} {TOP}V{HEIGHT - BOTTOM}" stroke="{MARK}"/>')
    return _picture("Precision against coverage", [axes, *parts])


def search_curve(search: Search) -> str:
    """Draw how many members of a class were found against how many suggestions were read."""
    width, height = (5 * max(1, -(-count // 5)) for count in (search.suggested, len(search.hits)))
    x, y, axes = _axes((0, width), (0, height), "{:,.0f}", "suggestions read", "found")
    steps = "".join(f"H{x(read):.1f}V{y(found):.1f}" for found, read in enumerate(search.hits, 1))
    path = f'<path d="M{x(0)} {y(0)}{steps}H{x(search.suggested):.1f}" fill="none" stroke="{INK}" stroke-width="2"/>'
    return _picture("Found against read", [axes, path])


def _axes(
    across: tuple[float, float], up: tuple[float, float], ticks: str, x_name: str, y_name: str
) -> tuple[Scale, Scale, str]:
    """Return the functions from values to x and y, and the drawn axes, for the ranges `across` and `up`."""

    def x(value: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * (value - across[0]) / (across[1] - across[0])

    def y(value: float) -> float:
        return HEIGHT - BOTTOM - (HEIGHT - BOTTOM - TOP) * (value - up[0]) / (up[1] - up[0])

    parts = [
        f'<text x="{(LEFT + WIDTH) / 2}" y="{HEIGHT - 6}" text-anchor="middle">{x_name}</text>',
        f'<text transform="translate(12 {(HEIGHT - BOTTOM) / 2}) rotate(-90)" text-anchor="middle">{y_name}</text>',
    ]
    for fifth in range(6):
        x_tick, y_tick = (low + (high - low) * fifth / 5 for low, high in (across, up))
        parts += [
            f'<path d="M{LEFT} {y(y_tick):.1f}H{WIDTH - RIGHT}" stroke="{LINE}"/>',
            f'<text x="{LEFT - 6}" y="{y(y_tick) + 4:.1f}" text-anchor="end">{ticks.format(y_tick)}</text>',
            f'<text x="{x(x_tick):.1f}" y="{HEIGHT - BOTTOM + 16}" text-anchor="middle">{ticks.format(x_tick)}</text>',
        ]
    return x, y, f'<g fill="{MUTED}" font-size="12">{"".join(parts)}</g>'


def _picture(title: str, parts: Sequence[str], height: int = HEIGHT) -> str:
    return f'<svg class="chart" viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{title}">{"".join(parts)}</svg>'
