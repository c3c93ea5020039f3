"""A property served from meta.json, reservations.json and statements.json."""

import datetime as dt
import json
from pathlib import Path
from typing import Any

from pms_sim.world import Json, month_label

_ANSWERS = ("truth_schedule", "after_checkout")


class FolderProperty:
    """Dates are compared as text, so that a malformed record is served as it stands."""

    id = "casa-exemplo"

    def __init__(self, folder: Path) -> None:
        self._meta, self._stays, self._statements = (
            json.loads((folder / f"{name}.json").read_bytes()) for name in ("meta", "reservations", "statements")
        )

    def meta(self) -> Json:
        return dict(self._meta)

    def reservations(self, day: dt.date) -> list[Any]:
        return [_as_listed(stay, str(day)) for stay in self._stays if not _is_after(stay, "booked_at", str(day))]

    def statements(self, day: dt.date) -> Json:
        return {
            month: {
                side: [line for line in lines if not _is_after(line, "date", str(day))]
                for side, lines in statement.items()
            }
            for month, statement in sorted(self._statements.items())
            if month <= month_label(day)
        }


def _is_after(record: Any, name: str, day: str) -> bool:
    try:
        return str(dt.date.fromisoformat(record[name][:10])) > day
    except (KeyError, TypeError, ValueError):
        return False


def _as_listed(stay: Any, day: str) -> Any:
    if not isinstance(stay, dict):
        return stay
    record = {name: value for name, value in stay.items() if name not in _ANSWERS}
    if "truth_schedule" in stay:
        paid = (part for part in stay["truth_schedule"] if part.get("paid_date") and part["paid_date"] <= day)
        record["paid_total"] = sum(round(part["amount"] * 100) for part in paid) / 100
    if day > str(stay.get("check_out")):
        record |= stay.get("after_checkout") or {}
    return record
