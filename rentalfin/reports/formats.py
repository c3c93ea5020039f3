from decimal import Decimal

from babel.numbers import format_currency, format_decimal
from django.utils.translation import get_language, to_locale


def _reader_locale() -> str:
    return to_locale(get_language() or "en")


def money(amount: Decimal, currency: str) -> str:
    return format_currency(amount, currency, locale=_reader_locale(), currency_digits=False)


def number(amount: Decimal) -> str:
    return format_decimal(amount, "#,##0.00", locale=_reader_locale())
