"""The report as one HTML file, with no script and nothing to fetch."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from datetime import date
from html import escape
from typing import Any

from gssl.limits import NONE
from gssl.trust import charts
from gssl.trust.intervals import Interval
from gssl.trust.report import Report
from gssl.trust.splits import GroupShares

MATRIX_CLASSES = 12  # a wider matrix fits no page
LISTED_CONFUSIONS = 20
GROUPED_CLASSES = 8

STYLE = """
body { max-width: 62rem; margin: 0 auto; padding: 24px 20px 48px; font: 15px/1.5 system-ui, sans-serif; color: #1b1f27;
  background: #fff; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.7rem; } h2 { margin: 2rem 0 0.3rem; font-size: 1.2rem; break-after: avoid; }
p { max-width: 48rem; margin: 0.4rem 0; } small, .muted { color: #5f6878; } .wide { overflow-x: auto; }
table { border-collapse: collapse; } tr { break-inside: avoid; } tbody tr { border-top: 1px solid #dfe2e8; }
th, td { padding: 5px 14px 5px 0; text-align: left; vertical-align: top; } th { min-width: 4em; }
thead th { font-size: 0.85rem; color: #5f6878; vertical-align: bottom; overflow-wrap: break-word; }
tbody th { min-width: 9em; }
.figures td { white-space: nowrap; font-variant-numeric: tabular-nums; } td svg { vertical-align: middle; }
.tiles { display: flex; flex-wrap: wrap; gap: 12px; margin: 16px 0; }
.tiles div { flex: 1 1 12em; padding: 12px 16px; background: #f4f5f7; border-radius: 10px; }
.tiles b { display: block; font-size: 1.8rem; line-height: 1.2; } .chart { width: 100%; max-width: 42rem; }
ul { margin: 0; padding-left: 1.1em; }
@media (max-width: 40rem) { body { padding: 12px; } td svg { display: none; } td small { display: block; } }
"""
STYLE_HASH = f"'sha256-{base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()}'"

DRAWN_SAMPLE = (
    "A program labelled the documents, after learning from those that a person had labelled. To test it, documents "
    "were drawn at random, and a person labelled those too. Each was predicted by a model that had not seen its answer."
)
GIVEN_SAMPLE = (
    "A program labelled the documents, after learning from those that a person had labelled. That person has said that "
    "those are a random sample or a whole batch, so they also serve to test it. Each was predicted by a model that had "
    "not seen its label."
)
METHOD = [
    "A share starts from the predictions for all documents, and is corrected by their errors among the checked ones "
    "(prediction-powered inference). So it is fair even if the predictions are poor, and tighter the better they are.",
    "Precision is how many of the documents predicted to be in a class are in it. Recall is how many of a class's "
    "documents are predicted to be in it.",
    "Each range is a 95% interval: of 20 such ranges, about 19 hold the true figure. They take the person's answers as "
    "right, and speak of these documents, not of future ones.",
]


class Markup(str):
    """HTML that we built. Every other value is escaped."""


def as_html(report: Report, title: str, *, inline_style: bool = True) -> str:
    """Return `report` as a whole HTML page under `title`.

    Without `inline_style`, the body carries its styles as data, for a page whose policy forbids inline ones.
    """
    sections = [
        _tag("h1", title),
        _tag("p", f"What its {report.documents:,} documents are about, and how sure that is. {date.today()}", "muted"),
        _tiles(report),
        *(_tag("p", sentence) for sentence in report.findings),
        *(_level(report.themes, "theme") if report.themes else []),
        *_level(report, "sub-theme" if report.themes else "class"),
        *_curve(report),
        *(
            part
            for label, search in report.searches.items()
            for part in (_tag("h2", f"The search for {label}"), charts.search_curve(search))
        ),
        *_confusion(report),
        *_classes(report),
        _tag("h2", "How this was measured" if report.checked else "How a check would measure it"),
        *(_tag("p", paragraph) for paragraph in [GIVEN_SAMPLE if report.is_given else DRAWN_SAMPLE, *METHOD]),
    ]
    if not inline_style:
        return f'<!doctype html>\n<body data-style="{escape(STYLE)}">' + "\n".join(sections)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src {STYLE_HASH}">"""
        f'<meta name="viewport" content="width=device-width, initial-scale=1">{_tag("title", title)}'
        f"<style>{STYLE}</style></head><body>\n" + "\n".join(sections) + "\n</body></html>\n"
    )


def _tiles(report: Report) -> Markup:
    def tile(figure: str, text: str) -> Markup:
        return _tag("div", _join([_tag("b", figure), text]))

    tiles = [
        tile(f"{report.checked:,}", "labels serve as the check" if report.is_given else "documents checked at random")
    ]
    if accuracy := report.accuracy:
        what = "of predicted lists have exactly the right tags" if report.tag_cutoffs else "of predictions are right"
        tiles.append(tile(f"{accuracy.value:.0%}", f"{what} ({accuracy.low:.0%} to {accuracy.high:.0%})"))
    if report.themes and (accuracy := report.themes.accuracy):
        tiles.append(tile(f"{accuracy.value:.0%}", f"are right by theme ({accuracy.low:.0%} to {accuracy.high:.0%})"))
    if cutoff := report.cutoff:
        tiles.append(
            tile(f"{cutoff.coverage:.0%}", f"can be labelled at {100 * cutoff.precision:g}% precision or better")
        )
    return _tag("div", _join(tiles), "tiles")


def _level(report: Report, level: str) -> list[str]:
    """Return the sections on the shares of what `level` names, such as "theme"."""
    return [*_shares(report, level), *(part for by in report.splits for part in _groups(report, by, level))]


def _shares(report: Report, level: str) -> list[str]:
    ranked = [(label, report.classes[label]) for label in report.by_size]
    if not report.checked:
        rows = [[label, f"{figures.given:,}", f"{figures.predicted:,}"] for label, figures in ranked]
        return [_tag("h2", "Counts of labels, which are no shares"), _table([level, "given", "predicted"], rows)]
    largest = max((figures.share.high for _, figures in ranked if figures.share), default=1)
    rows = [
        [
            _with_theme(report, label),
            Markup(charts.bar(measured.share, largest)),
            _interval(measured.share, 1),
            _interval(measured.precision),
            _interval(measured.recall),
        ]
        for label, measured in ranked
        if measured.share
    ]
    return [_tag("h2", f"Each {level}'s share"), _table([level, "", "share", "precision", "recall"], rows)]


def _groups(report: Report, by: str, level: str) -> list[str]:
    """Wide tables are cut into several, of a few classes each."""
    groups = report.splits[by]
    labels = report.by_size

    def cell(group: GroupShares, label: Any) -> Markup:
        share = _interval(group.shares[label] if group.shares else None, stacked=True)
        move = group.moved.get(label)
        return _join([_tag("b", "▲ " if move.now > move.before else "▼ "), share]) if move else share

    tables = []
    for start in range(0, len(labels), GROUPED_CLASSES):
        some = labels[start : start + GROUPED_CLASSES]
        rows = [
            [name, f"{group.documents:,}", f"{group.checked:,}", *(cell(group, label) for label in some)]
            for name, group in groups.items()
        ]
        tables.append(_table([by, "documents", "checked", *some], rows))
    if moves := report.moves(by):
        text = "▲ and ▼ mark a share that differs from that of the month before by more than chance."
        tables += [_tag("p", text), _tag("ul", _join(_tag("li", move) for move in moves))]
    heading = f"Shares by {by}" if level == "class" else f"{level.capitalize()}s by {by}"
    return [_tag("h2", heading), *([charts.split_bars(groups, labels)] if report.checked else []), *tables]


def _curve(report: Report) -> list[str]:
    if not report.curve:
        return []
    text = (
        "The fewer documents are labelled, the more often their labels are right. The band is the 95% interval, and "
        "the dashed line the precision that was asked for."
    )
    if report.cutoff:
        text += " The upright line is the safe cut-off."
    rows = [[f"{point.coverage:.0%}", f"{point.confidence:.2f}", _interval(point.precision)] for point in report.trade]
    table = _table(["documents labelled", "from confidence", "right"], rows)
    return [_tag("h2", "Coverage against precision"), _tag("p", text), charts.precision_curve(report), table]


def _confusion(report: Report) -> list[str]:
    counts = report.confusion
    if not counts:
        return []
    labels = [label for label in report.by_size if label != NONE]
    labels += [NONE] * any(NONE in pair for pair in counts)
    if len(labels) <= MATRIX_CLASSES:
        text = "The checked documents: rows are the answers, and columns the predictions."
        rows = [[a, *(_tag("b", counts[a, b]) if a == b else counts[a, b] or "·" for b in labels)] for a in labels]
        table = _table(["", *labels], rows)
    else:
        wrong = [[*pair, count] for pair, count in counts.most_common() if pair[0] != pair[1]]
        text = f"The commonest of the {sum(row[2] for row in wrong):,} disagreements among the checked documents."
        table = _table(["answer", "prediction", "documents"], wrong[:LISTED_CONFUSIONS])
    return [_tag("h2", "Confusion matrix"), _tag("p", f"{text} As a prediction, {NONE} is no label."), table]


def _classes(report: Report) -> list[str]:
    rows = [
        [label, ", ".join(figures.words), _tag("ul", _join(_tag("li", text) for text in figures.examples))]
        for label in report.by_size
        for figures in [report.classes[label]]
    ]
    return [_tag("h2", "What each class is about"), _table(["class", "typical words", "examples"], rows, "")]


def _with_theme(report: Report, label: Any) -> Markup:
    theme = report.parents.get(label)
    return _join([label] if theme is None else [label, Markup("<br>"), _tag("small", theme)])


def _interval(interval: Interval | None, digits: int = 0, *, stacked: bool = False) -> Markup:
    if interval is None:
        return _tag("small", "not known")
    value, low, high = (f"{100 * each:.{digits}f}" for each in interval)
    return _join([f"{value}%", Markup("<br>" if stacked else " "), _tag("small", f"{low} to {high}")])


def _table(header: Sequence[Any], rows: Iterable[Sequence[Any]], kind: str = "figures") -> Markup:
    body = _join(_tag("tr", _join([_tag("th", first), *(_tag("td", cell) for cell in rest)])) for first, *rest in rows)
    head = _tag("thead", _tag("tr", _join(_tag("th", name) for name in header)))
    return _tag("div", _tag("table", _join([head, _tag("tbody", body)]), kind), "wide")


def _tag(name: str, content: Any, kind: str = "") -> Markup:
    attributes = f' class="{kind}"' * bool(kind) + ' dir="auto"' * (name == "li")
    return Markup(f"<{name}{attributes}>{_join([content])}</{name}>")


def _join(parts: Iterable[Any]) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else escape(str(part)) for part in parts))
