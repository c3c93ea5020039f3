"""Form fields that show and accept money and dates as the user's language writes them."""

import datetime as dt
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from django import forms
from django.utils.formats import get_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ledger.errors import RentalfinError
from ledger.money import MAX_AMOUNT
from ledger.months import YEARS
from rentalfin.reports.formats import number, parse_number, reader_locale

MAX_ROWS = 40


def read_money(text: str) -> Decimal:
    if (amount := parse_number(text)) is None or abs(amount) >= MAX_AMOUNT:
        raise RentalfinError(gettext("Write the amount as %(example)s.") % {"example": number(Decimal("1234.56"))})
    return amount


class MoneyField(forms.Field):
    def __init__(self, *, signed: bool = False, **options: Any) -> None:
        super().__init__(
            widget=forms.TextInput({"inputmode": "decimal", "class": "amount", "autocomplete": "off"}), **options
        )
        self.signed = signed

    def prepare_value(self, value: Any) -> Any:
        return number(value) if isinstance(value, Decimal) else value

    def to_python(self, value: Any) -> Decimal | None:
        if not (value or "").strip():
            return None
        try:
            amount = read_money(value)
        except RentalfinError as error:
            raise forms.ValidationError(str(error)) from error
        if amount < 0 and not self.signed:
            raise forms.ValidationError(gettext("The amount cannot be negative."))
        return amount


class DayInput(forms.DateInput):
    template_name = "desk/widgets/day.html"

    def format_value(self, value: Any) -> str | None:
        return value.strftime(_day_format()) if isinstance(value, dt.date) else value or None


def _day_format() -> str:
    return "%m/%d/%Y" if reader_locale().language == "en" else "%d/%m/%Y"


class DayField(forms.DateField):
    widget = DayInput(attrs={"placeholder": _("mm/dd/yyyy"), "class": "day", "autocomplete": "off"})

    def to_python(self, value: Any) -> dt.date | None:
        self.input_formats = [_day_format(), *get_format("DATE_INPUT_FORMATS")]
        if (day := super().to_python(value)) and day.year not in YEARS:
            raise forms.ValidationError(self.error_messages["invalid"])
        return day


class RecordField(forms.TypedChoiceField):
    """One of some records already loaded, so that no row of a form makes a query."""

    def __init__(self, records: Iterable[Any], *, empty: Any = None, key: str = "pk", **options: Any) -> None:
        by_key = {str(getattr(record, key)): record for record in records}
        choices = [("", empty)] * (empty is not None) + [(name, str(record)) for name, record in by_key.items()]
        super().__init__(choices=choices, coerce=by_key.__getitem__, empty_value=None, **options)
        self._key = key

    def prepare_value(self, value: Any) -> Any:
        return getattr(value, self._key, value)


class _RowsInput(forms.Widget):
    template_name = "desk/widgets/rows.html"
    use_fieldset = True

    def __init__(self, columns: Mapping[str, forms.Field], more: Any) -> None:
        super().__init__()
        self.columns, self.more = columns, more

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[tuple[str, ...]]:
        return list(zip_longest(*(data.getlist(f"{name}_{column}") for column in self.columns), fillvalue=""))

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        rows = [
            [
                field.widget.render(f"{name}_{column}", field.prepare_value(cell), {"aria-label": field.label})
                for (column, field), cell in zip(self.columns.items(), row, strict=True)
            ]
            for row in (value or [[None] * len(self.columns)])[: MAX_ROWS + 1]
        ]
        return {"name": name, "rows": rows, "columns": self.columns.values(), "more": self.more}


class RowsField(forms.Field):
    """A small table that the user can add rows to. Empty rows are left out."""

    def __init__(self, columns: Mapping[str, forms.Field], more: Any, **options: Any) -> None:
        super().__init__(widget=_RowsInput(columns, more), **options)
        self._columns = list(columns.values())

    def to_python(self, value: Any) -> list[tuple[Any, ...]]:
        if len(value) > MAX_ROWS:
            raise forms.ValidationError(gettext("There may be up to %(limit)s rows.") % {"limit": MAX_ROWS})
        rows = []
        for place, row in enumerate(value, 1):
            try:
                if any(map(str.strip, row)):
                    rows.append(tuple(field.clean(cell) for field, cell in zip(self._columns, row, strict=True)))
            except forms.ValidationError as error:
                problem = {"row": place, "problem": error.messages[0]}
                raise forms.ValidationError(gettext("Row %(row)s: %(problem)s") % problem) from error
        return rows


def text_field(label: Any, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, **{"max_length": 500, **options})


def reason_field(**options: Any) -> forms.CharField:
    return text_field(_("Reason"), help_text=_("It is kept in the history."), **options)


def share_field() -> MoneyField:
    return MoneyField(label=_("Amount, or empty for the rest"), required=False)


def shares(rows: list[tuple[Any, Decimal | None]], whole: Decimal) -> dict[Any, Decimal]:
    """Rows of (what, how much). One that has no amount takes the rest."""
    if sum(amount is None for _what, amount in rows) > 1:
        raise forms.ValidationError(gettext("Only one row can be left without an amount."))
    rest = whole - sum(amount or 0 for _what, amount in rows)
    parts: dict[Any, Decimal] = {}
    for what, amount in rows:
        parts[what] = parts.get(what, 0) + (rest if amount is None else amount)
    return parts
