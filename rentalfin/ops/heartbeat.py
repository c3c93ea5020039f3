"""Noticing a queue that is alive and does no work.

A heartbeat is a task that a worker's broker hands to that worker alone, so it tests the whole way from the
queue to the stored result, and neither a backlog nor another machine can answer for it. The worker and the
`serve` above it share a folder: a file for each task taken and not finished, and one touched when any finishes.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.models import OrmQ
from django_q.signing import SignedPackage

from rentalfin.models.upkeep import Job
from rentalfin.ops.upkeep import record

FOLDER_VARIABLE = "RENTALFIN_PULSE_FOLDER"
BEAT_SECONDS = 30
_PULSE = "pulse"
_BEAT_ID = -1  # no row of the queue has it


def beat() -> None:
    record(Job.HEARTBEAT, good=True)


class Broker(ORM):  # type: ignore[misc]
    _next_beat = 0.0

    def dequeue(self) -> list[tuple[int, str]]:
        tasks: list[tuple[int, str]] = super().dequeue() or []
        for task_id, _payload in tasks:
            _mark(str(task_id))
        if time.monotonic() >= self._next_beat:
            self._next_beat = time.monotonic() + min(BEAT_SECONDS, settings.WORKER_STALL_SECONDS / 10)
            tasks.append((_BEAT_ID, SignedPackage.dumps(_beat_task())))
        return tasks

    def delete(self, task_id: int) -> None:
        super().delete(task_id)
        _mark(str(task_id), present=False)
        _mark(_PULSE)


def _beat_task() -> dict[str, Any]:
    names = {"id": "heartbeat", "name": "heartbeat", "func": f"{__name__}.beat"}
    return {**names, "args": (), "kwargs": {}, "started": timezone.now(), "save": False, "ack_failure": True}


def _mark(name: str, *, present: bool = True) -> None:
    if folder := os.environ.get(FOLDER_VARIABLE):
        with suppress(OSError):  # a full disk must not lose the task
            Path(folder, name).touch() if present else Path(folder, name).unlink()


class Pulse:
    """`serve`'s side of one worker's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.reset()

    def reset(self) -> None:
        self._last_seen, self._changed_at = self._stamp(), time.monotonic()

    def has_stopped(self) -> bool:
        # Timed by the monotonic clock, so that a laptop's sleep is no stall.
        if self._stamp() != self._last_seen:
            self.reset()
        return time.monotonic() - self._changed_at > settings.WORKER_STALL_SECONDS

    def release_tasks(self) -> None:
        """Put back what a dead worker had taken, which would otherwise wait out its lease."""
        if taken := [path for path in self.folder.glob("*") if path.name.isdecimal()]:
            OrmQ.objects.filter(pk__in=[int(path.name) for path in taken]).update(lock=timezone.now())
            for path in taken:
                path.unlink(missing_ok=True)

    def _stamp(self) -> int | None:
        path = self.folder / _PULSE
        return path.stat().st_mtime_ns if path.exists() else None
