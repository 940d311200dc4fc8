"""The report as an Excel workbook: numbers to work with, and charts that Excel itself draws from them."""

import re
from collections.abc import Sequence
from typing import IO, Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_formula

from gssl.trust.charts import INK, PALETTE, WASH
from gssl.trust.intervals import Interval
from gssl.trust.report import Report
from gssl.trust.splits import is_by_month

SHEET_NAME_LENGTH = 31
CHARTED_CLASSES = 30  # in the chart of the shares
ROW_HEIGHT = 20  # pixels


def write_workbook(report: Report, title: str, file: IO[bytes]) -> None:
    """Write a sheet of findings, one of shares for each level, and one for each split."""
    with Workbook(file, {"in_memory": True}) as workbook:
        pages = _Pages(workbook)
        pages.add_findings(report, title)
        levels = {"Shares": report} if report.themes is None else {"Themes": report.themes, "Sub-themes": report}
        for name, level in levels.items():
            pages.add_shares(name, level)
        for name, level in levels.items():
            for column in level.splits:
                pages.add_split(f"{name} by {column}", level, column)


class _Pages:
    """Adds sheets to a workbook. Every string is written as text, so that none becomes a formula or a link."""

    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._heading = workbook.add_format({"bold": True, "text_wrap": True, "valign": "bottom"})
        self._percent = workbook.add_format({"num_format": "0.0%"})
        self._count = workbook.add_format({"num_format": "#,##0"})
        self._text = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})

    def add_findings(self, report: Report, title: str) -> None:
        """Say in sentences what the check shows."""
        sheet = self._sheet("Findings")
        sheet.set_column(0, 0, 110)
        sentences = [*report.findings, "On the other sheets, low and high are the ends of a 95% interval."]
        self._table(sheet, 0, [title], [[sentence] for sentence in sentences])

    def add_shares(self, name: str, report: Report) -> None:
        """List the classes with their estimates, and chart the shares with their intervals as error bars."""
        sheet = self._sheet(name)
        labels = report.by_size
        header = ["class", "theme", "given", "predicted"] if report.parents else ["class", "given", "predicted"]
        share_column = len(header)
        header += [f"{figure}{end}" for figure in ("share", "precision", "recall") for end in ("", " low", " high")]
        below_column = len(header)
        header += ["share - low", "high - share"]  # for the error bars
        rows = []
        for label in labels:
            figures = report.classes[label]
            theme = [str(report.parents.get(label, ""))] if report.parents else []
            estimates = [*_ends(figures.share), *_ends(figures.precision), *_ends(figures.recall)]
            share = figures.share
            margins = [share.value - share.low, share.high - share.value] if share else []
            rows.append([str(label), *theme, figures.given, figures.predicted, *estimates, *margins])
        self._table(sheet, 0, header, rows)
        sheet.set_column(0, share_column - 3, 44)
        sheet.set_column(share_column - 2, len(header), 11)
        sheet.freeze_panes(1, 1)

        shares = [share for label in labels[:CHARTED_CLASSES] if (share := report.classes[label].share)]
        if not shares:
            return
        chart = self._workbook.add_chart({"type": "bar"})
        errors = {
            "type": "custom",
            "plus_values": "=" + xl_range_formula(sheet.name, 1, below_column + 1, len(shares), below_column + 1),
            "minus_values": "=" + xl_range_formula(sheet.name, 1, below_column, len(shares), below_column),
            "line": {"color": INK},
        }
        series = {
            "categories": [sheet.name, 1, 0, len(shares), 0],
            "values": [sheet.name, 1, share_column, len(shares), share_column],
        }
        chart.add_series({**series, "fill": {"color": WASH}, "gap": 40, "x_error_bars": errors})
        chart.set_title({"name": "Shares, with 95% intervals"})
        chart.set_legend({"none": True})
        chart.set_x_axis({"num_format": "0%", "min": 0})
        chart.set_y_axis({"reverse": True, "interval_unit": 1})
        chart.set_size({"width": 760, "height": 140 + ROW_HEIGHT * len(shares)})
        sheet.insert_chart(len(rows) + 2, 0, chart)

    def add_split(self, name: str, report: Report, column: str) -> None:
        """Give the shares within each value of the `column`, then the ends of their intervals, and a chart."""
        sheet = self._sheet(name)
        groups = report.splits[column]
        labels = report.by_size
        top = 0
        for end, what in enumerate(["share", "low", "high"]):
            rows = []
            for value, group in groups.items():
                shares = [_ends(group.shares[label] if group.shares else None)[end] for label in labels]
                rows.append([value, group.documents, group.checked, *shares])
            self._table(sheet, top, [f"{column}: {what}", "documents", "checked", *map(str, labels)], rows)
            top += len(rows) + 2
        sheet.set_column(0, 0, 30)
        sheet.set_column(1, len(labels) + 2, 14)
        for sentence in report.moves(column):
            sheet.write_string(top, 0, sentence)
            top += 1
        if not report.checked:
            return

        is_line = is_by_month(groups)
        chart = self._workbook.add_chart({"type": "line" if is_line else "column"})
        for place, colour in enumerate(PALETTE[: len(labels)], 3):
            series = {
                "name": [sheet.name, 0, place],
                "categories": [sheet.name, 1, 0, len(groups), 0],
                "values": [sheet.name, 1, place, len(groups), place],
            }
            chart.add_series({**series, "line" if is_line else "fill": {"color": colour}})
        chart.set_title({"name": f"Shares by {column}"})
        chart.set_y_axis({"num_format": "0%", "min": 0})
        chart.set_size({"width": 900, "height": 420})
        sheet.insert_chart(top + 1, 0, chart)

    def _sheet(self, wanted: str) -> Any:
        """Add a sheet under the nearest name to `wanted` that Excel allows and that is still free."""
        allowed = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", wanted)
        taken = [sheet.name.lower() for sheet in self._workbook.worksheets()]
        name = allowed[:SHEET_NAME_LENGTH].strip()
        if name.lower() in taken:
            name = f"{allowed[: SHEET_NAME_LENGTH - 4]} {len(taken)}"
        return self._workbook.add_worksheet(name)

    def _table(self, sheet: Any, top: int, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        for place, name in enumerate(header):
            sheet.write_string(top, place, name, self._heading)
        for number, row in enumerate(rows, top + 1):
            for place, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(number, place, cell, self._text)
                elif cell is not None:
                    sheet.write_number(number, place, cell, self._percent if isinstance(cell, float) else self._count)


def _ends(interval: Interval | None) -> list[float | None]:
    return [None] * 3 if interval is None else list(interval)
