"""A statement as a PDF. The same statement always gives the same bytes."""

import io
import threading
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing, Rect, String
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Flowable,
    Frame,
    KeepTogether,
    LongTable,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from rentalfin.closing.layout import Layout, Section
from rentalfin.closing.lettering import BOLD, REGULAR, load_fonts, markup, needs_no_other_font, printable
from rentalfin.closing.statement import StatementContent
from rentalfin.reports import formats
from rentalfin.reports.grids import month_name, shown
from rentalfin.reports.sheets import Cell

INK, FAINT, LINE, TINT = map(HexColor, ("#1c2430", "#5b6675", "#d9dee5", "#f1f6f6"))
TEAL, AMBER, WARNING = map(HexColor, ("#0f766e", "#f0a92e", "#92400e"))
MARGIN, SIZE, PADDING = 44, 8.5, 5
WIDTH = A4[0] - 2 * MARGIN
MAX_TEXT = 400  # characters in a cell, so that a row always fits a page
KEPT_WHOLE = 12  # a table with no more rows is not split
_ROWS_AT_ONCE = 500  # splitting one long table over pages takes time that grows with its square
_FONTS = threading.Lock()  # embedding one moves a position that all documents share


def _text(text: str, size: float = SIZE, font: str = REGULAR, colour: Any = INK, **style: Any) -> Paragraph:
    look = ParagraphStyle("", fontName=font, fontSize=size, leading=size * 1.25, textColor=colour, **style)
    return Paragraph(markup(printable(text, MAX_TEXT)), look)


def _written(cell: Cell) -> str:
    return printable(cell, MAX_TEXT) if isinstance(cell, str) else shown(cell).replace("-", "\N{MINUS SIGN}")


def _widths(rows: Sequence[Sequence[str]], is_text: Sequence[bool]) -> list[float]:
    """Figures and dates get the room that they need. Texts share the rest, and the first gets what is left over."""
    widths = [
        max(stringWidth(cell, BOLD, SIZE) for cell in column) + 2 * PADDING + 1 for column in zip(*rows, strict=True)
    ]
    texts = [at for at, flag in enumerate(is_text) if flag]
    room = WIDTH - sum(width for at, width in enumerate(widths) if at not in texts)
    for at in texts[1:]:
        widths[at] = min(widths[at], room / (len(texts) + 1))
    widths[texts[0]] = room - sum(widths[at] for at in texts[1:])
    spare = widths[texts[0]] - WIDTH * 0.45
    for at in (others := [at for at in range(len(widths)) if at != texts[0]]) if spare > 0 else ():
        widths[at] += (more := min(18, spare / len(others)))
        widths[texts[0]] -= more
    return widths


def _tables(section: Section) -> Iterator[Flowable]:
    columns = list(zip(*section.rows, strict=True))
    is_text = [any(isinstance(cell, str) for cell in column) for column in columns]
    is_figure = [any(isinstance(cell, int | Decimal) for cell in column) for column in columns]
    written = [[_written(cell) for cell in row] for row in section.rows]
    widths = _widths([section.headers, *written], is_text)

    def cell(text: str, width: float, font: str) -> str | Paragraph:
        fits = needs_no_other_font(text) and stringWidth(text, font, SIZE) <= width - 2 * PADDING
        return text if fits else _text(text, font=font)

    for start in range(0, len(written), _ROWS_AT_ONCE):
        rows = [
            [
                cell(text, width, BOLD if at in section.bold else REGULAR)
                for text, width in zip(row, widths, strict=True)
            ]
            for at, row in enumerate(written[start : start + _ROWS_AT_ONCE], start)
        ]
        style: list[Any] = [
            ("FONT", (0, 0), (-1, -1), REGULAR, SIZE, SIZE * 1.25),
            ("TEXTCOLOR", (0, 0), (-1, -1), INK),
            ("TEXTCOLOR", (0, 0), (-1, 0), FAINT),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("LINEBELOW", (0, 1), (-1, -1), 0.4, LINE),
            ("LINEBELOW", (0, 0), (-1, 0), 0.8, TEAL),
            *((side, (0, 0), (-1, -1), PADDING) for side in ("LEFTPADDING", "RIGHTPADDING")),
            *(("ALIGN", (at, 0), (at, -1), "RIGHT") for at, flag in enumerate(is_figure) if flag),
        ]
        for at in (at - start + 1 for at in section.bold if start <= at < start + len(rows)):
            style += [("FONT", (0, at), (-1, at), BOLD, SIZE, SIZE * 1.25), ("BACKGROUND", (0, at), (-1, at), TINT)]
        yield LongTable([list(section.headers), *rows], widths, style=style, repeatRows=1, rowSplitRange=(3, -2))


def _heading(title: str) -> Paragraph:
    return _text(title, 11, BOLD, TEAL, spaceBefore=15, spaceAfter=3, leftIndent=PADDING)


def _section(section: Section) -> list[Flowable]:
    note = [_text(section.note, 8, colour=FAINT, leftIndent=PADDING, spaceAfter=2)] if section.note else []
    parts: list[Flowable] = [_heading(section.title), *note, *_tables(section)]
    return [KeepTogether(parts)] if len(section.rows) <= KEPT_WHOLE else [CondPageBreak(150), *parts]


def _headline(layout: Layout, currency: str) -> Table:
    amounts = [formats.money(amount, currency).replace("-", "\N{MINUS SIGN}") for _label, amount in layout.headline]
    width = WIDTH / len(amounts)
    size = min(14, *((width - 22) / stringWidth(amount, BOLD, 1) for amount in amounts))
    cells = [
        [_text(label, 8, colour=FAINT, spaceAfter=2), _text(amount, size, BOLD)]
        for (label, _amount), amount in zip(layout.headline, amounts, strict=True)
    ]
    style: list[Any] = [("BACKGROUND", (0, 0), (-1, -1), TINT), ("LINEAFTER", (0, 0), (-2, -1), 5, HexColor("#ffffff"))]
    style += [(f"{side}PADDING", (0, 0), (-1, -1), 9) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")]
    return Table([cells], [width] * len(cells), style=style)


def _chart(content: StatementContent) -> list[Flowable]:
    months = content.months
    if not any(month.revenue or month.expenses for month in months):
        return []
    chart: Any = VerticalBarChart()
    chart.x, chart.y, chart.width, chart.height = 52, 26, WIDTH - 57, 100
    chart.data = [[float(month.revenue) for month in months], [float(month.expenses) for month in months]]
    chart.bars.strokeColor, chart.bars[0].fillColor, chart.bars[1].fillColor = None, TEAL, AMBER
    chart.groupSpacing, chart.barSpacing = 12, 1
    across, up = chart.categoryAxis, chart.valueAxis
    across.categoryNames = [_on_two_lines(month.month) for month in months]
    across.strokeColor, across.visibleTicks, across.labelAxisMode, across.labels.dy = FAINT, False, "low", -3
    up.forceZero, up.rangeRound, up.maximumTicks, up.visibleAxis, up.visibleTicks = True, "both", 5, False, False
    up.visibleGrid, up.gridStrokeColor, up.gridStrokeWidth = True, LINE, 0.4
    up.labelTextFormat = lambda value: formats.number(Decimal(f"{value:.2f}"), "#,##0.##")
    for axis in (across, up):
        axis.labels.fontName, axis.labels.fontSize, axis.labels.fillColor = REGULAR, 7, FAINT
    drawing: Any = Drawing(WIDTH, 148)
    drawing.add(chart)
    for x, colour, label in ((WIDTH - 125, TEAL, _("Revenue")), (WIDTH - 60, AMBER, _("Expenses"))):
        key: dict[str, Any] = {"fillColor": colour, "strokeColor": None}
        drawing.add(Rect(x, 137, 7, 7, **key))
        drawing.add(String(x + 11, 137.5, label, fontName=REGULAR, fontSize=8, fillColor=FAINT))
    return [KeepTogether([_heading(_("The property's revenue and expenses by month")), drawing])]


def _on_two_lines(label: str) -> str:
    words = month_name(label).split()
    return f"{words[0]}\n{words[-1]}"


def as_pdf(layout: Layout, content: StatementContent) -> bytes:
    load_fonts()
    is_final = not layout.stamp
    story: list[Flowable] = [_text(layout.title, 18, BOLD, spaceAfter=3), _text(layout.subtitle, 10, colour=FAINT)]
    if layout.addressee:
        story += [_text(layout.addressee, 12, BOLD, TEAL, spaceBefore=8), _text(layout.share, 10, colour=FAINT)]
    story.append(
        _text(layout.status, font=REGULAR if is_final else BOLD, colour=FAINT if is_final else WARNING, spaceBefore=4)
    )
    if layout.caveat:
        story.append(_text(layout.caveat, colour=WARNING, spaceBefore=2))
    story += [Spacer(0, 12), _headline(layout, content.currency), *_section(layout.summary), *_chart(content)]
    story += [part for section in layout.details for part in _section(section)]
    running = " · ".join(filter(None, (printable(layout.title, 60), layout.name, layout.stamp)))

    def footer(canvas: Any, document: Any) -> None:
        line = _text(running, 7.5, colour=FAINT)
        line.drawOn(canvas, MARGIN, 34 - line.wrap(WIDTH - 60, 20)[1])
        canvas.setFont(REGULAR, 7.5)
        canvas.setFillColor(FAINT)
        canvas.drawRightString(MARGIN + WIDTH, 26.5, _("Page %(number)s") % {"number": document.page})

    frame = Frame(MARGIN, MARGIN + 4, WIDTH, A4[1] - 2 * MARGIN - 4, 0, 0, 0, 0)
    document = BaseDocTemplate(
        out := io.BytesIO(),
        pagesize=A4,
        pageTemplates=[PageTemplate(frames=[frame], onPage=footer)],
        title=running,
        author="rentalfin",
        lang=get_language(),
        initialFontName=REGULAR,
        invariant=True,
    )
    with _FONTS:
        document.build(story)
    return out.getvalue()
