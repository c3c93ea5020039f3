"""Scoring the configured model on the holdout notes, with no help from the grammar."""

import json
from collections import Counter
from pathlib import Path

from django.utils import timezone

from evals.cases import data_version, load_cases
from evals.scores import Score
from evals.suites.notes import booking_of, score_notes
from ledger.errors import RentalfinError
from rentalfin.sync.language_model import configured_model
from reservations.choices import CallOutcome
from reservations.notes.asking import NoteReader, Question
from reservations.notes.model import PROMPT_VERSION, SCHEMA_VERSION, terms_from

NOT_MISREAD_MARK = 0.99


def live(report: Path, sample: int | None) -> list[Score]:
    if not (model := configured_model()):
        raise RentalfinError("Nothing was measured: set ANTHROPIC_API_KEY, or ANTHROPIC_BASE_URL for a local server.")
    report.touch()  # before any call is paid for
    cases = load_cases("notes", "holdout")
    calls = list(NoteReader(model).read([Question(case["note"], [], [booking_of(case)]) for case in cases[:sample]]))
    read = {call.note: terms_from(call.answer, call.note) for call in calls if call.outcome == CallOutcome.ACCEPTED}
    answered = {call.note for call in calls if call.is_last and call.outcome != CallOutcome.FAILED}

    exact, not_misread = score_notes("live", [case for case in cases if case["note"] in answered], read.get)
    unmeasured = [case["note"] for case in cases if case["note"] not in answered]
    scores = [Score("live: measured", len(cases), unmeasured), exact, not_misread._replace(pass_share=NOT_MISREAD_MARK)]
    summary = {
        "date": timezone.localdate().isoformat(),
        "model": model.name,
        "served_by": sorted({call.served_by for call in calls} - {""}),
        "prompt_version": PROMPT_VERSION,
        "schema_version": SCHEMA_VERSION,
        "data_version": data_version("notes", "holdout"),
        "passed": all(score.passed for score in scores),
        "scores": [{"name": s.name, "right": s.right, "of": s.total, "pass_mark": s.pass_share} for s in scores],
        "calls": Counter(call.outcome for call in calls),
        "reasons": Counter(call.reason for call in calls if call.reason),
        "input_tokens": sum(call.input_tokens for call in calls),
        "output_tokens": sum(call.output_tokens for call in calls),
        "seconds_in_calls": round(sum(call.seconds for call in calls), 1),
    }
    report.write_text(json.dumps(summary, indent=2) + "\n")
    return scores
