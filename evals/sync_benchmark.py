"""Times the `sync` command over HTTP beside plain COPY of the same rows.

    uv run python -m evals.sync_benchmark [--quick] [--runs N]

CPU seconds count the whole client process, its start included, and every PostgreSQL process.
They leave out the simulator. The exit status is 1 when a target is missed.
"""

import argparse
import datetime as dt
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import psycopg
from rich.console import Console
from rich.table import Table

from rentalfin.ops.cluster import DATABASE, USER, Cluster

MANAGE = [sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py")]
TODAY = dt.date(2026, 12, 20)
PARENT_TABLES = ("workspace", "property", "account", "category", "rule", "source", "batch")
COPIED_TABLES = ("transaction", "posting")

MAX_FIRST_SYNC = 4.0  # times COPY
MAX_UNCHANGED_SYNC = 0.5
MAX_MEGABYTES = 500
MAX_GROWTH = 1.25  # of the cost of a line, when there are twice as many


class Shape(NamedTuple):
    properties: int
    years: int
    extra_bills: int = 0


HALF, STANDARD, DOUBLE = Shape(25, 8), Shape(50, 8), Shape(100, 8)
ONE_LARGE, MANY_SMALL = Shape(1, 8, extra_bills=1025), Shape(400, 1)


class Timing(NamedTuple):
    lines: float
    copy: float
    first: float
    unchanged: float
    next_day: float  # one more day of history: everything is read and compared, and little is written
    megabytes: float


class Bench:
    def __init__(self, home: Path) -> None:
        self.cluster = Cluster(home)
        self.environment = {
            name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "PMS_URL")
        }
        self.environment["RENTALFIN_HOME"] = str(home)
        self.command("report", "balance")
        self.server = psutil.Process(int((self.cluster.data / "postmaster.pid").read_text().split()[0]))
        with self.connect("postgres") as admin:
            admin.execute(f"CREATE DATABASE empty TEMPLATE {DATABASE}")

    def connect(self, database: str) -> psycopg.Connection[Any]:
        return psycopg.connect(host=str(self.cluster.socket_folder), user=USER, dbname=database, autocommit=True)

    def reset(self, database: str) -> None:
        with self.connect("postgres") as admin:
            admin.execute(f"DROP DATABASE IF EXISTS {database} WITH (FORCE)")
            admin.execute(f"CREATE DATABASE {database} TEMPLATE empty")
            admin.execute("CHECKPOINT")

    def server_seconds(self) -> float:
        time.sleep(0.2)  # lets a finished backend be counted among the server's dead children
        total = sum(self.server.cpu_times()[:4])
        return total + sum(sum(child.cpu_times()[:2]) for child in self.server.children())

    def command(self, *arguments: str) -> tuple[float, float]:
        """CPU seconds and peak megabytes of the client."""
        child = subprocess.Popen([*MANAGE, *arguments], env=self.environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise SystemExit(f"`{' '.join(arguments)}` failed")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    def sync(self, url: str, day: dt.date) -> tuple[float, float]:
        before = self.server_seconds()
        seconds, megabytes = self.command("sync", "--url", url, "--as-of", str(day))
        return seconds + self.server_seconds() - before, megabytes

    def plain_copy(self) -> tuple[int, float]:
        """Rows go in as ready-made text, so this is PostgreSQL's own cost and next to nothing else."""
        self.reset("copied")
        with self.connect(DATABASE) as synced, tempfile.TemporaryDirectory() as folder:
            for table in (*PARENT_TABLES, *COPIED_TABLES):
                with (
                    synced.cursor().copy(f"COPY ledger_{table} TO STDOUT") as rows,
                    Path(folder, table).open("wb") as file,
                ):
                    file.writelines(rows)
            self._copy_in(Path(folder), PARENT_TABLES)
            before = self.server_seconds() + time.process_time()
            self._copy_in(Path(folder), COPIED_TABLES)
            seconds = time.process_time() + self.server_seconds() - before
            return Path(folder, "transaction").read_bytes().count(b"\n"), seconds

    def _copy_in(self, folder: Path, tables: tuple[str, ...]) -> None:
        with self.connect("copied") as target, target.transaction():
            target.execute("SET jit = off")
            for table in tables:
                with target.cursor().copy(f"COPY ledger_{table} FROM STDIN") as copy:
                    copy.write((folder / table).read_bytes())

    def measure(self, url: str) -> Timing:
        self.reset(DATABASE)
        yesterday = TODAY - dt.timedelta(days=1)
        first, first_peak = self.sync(url, yesterday)
        lines, copy = self.plain_copy()
        with self.connect(DATABASE) as synced:  # or autovacuum would do it during the next timing
            synced.execute("VACUUM ANALYZE")
        self.reset("copied")
        unchanged, _ = self.sync(url, yesterday)
        next_day, next_peak = self.sync(url, TODAY)
        return Timing(lines, copy, first, unchanged, next_day, max(first_peak, next_peak))

    @contextmanager
    def simulator(self, shape: Shape) -> Iterator[str]:
        options = [f"--{name.replace('_', '-')}={value}" for name, value in shape._asdict().items()]
        command = [*MANAGE, "pms_sim", "--port=0", "--seed=2027", f"--today={TODAY}", *options]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True) as child:
            try:
                assert child.stdout
                yield child.stdout.readline().split()[-1]
            finally:
                child.terminate()


def missed_targets(results: dict[Shape, Timing]) -> Iterator[str]:
    standard = results[STANDARD]
    if standard.first > MAX_FIRST_SYNC * standard.copy:
        yield f"a first sync takes over {MAX_FIRST_SYNC} times COPY"
    if standard.unchanged > MAX_UNCHANGED_SYNC * standard.copy:
        yield f"an unchanged sync takes over {MAX_UNCHANGED_SYNC} of COPY"
    if max(timing.megabytes for timing in results.values()) > MAX_MEGABYTES:
        yield f"memory passes {MAX_MEGABYTES} MB"
    if (double := results.get(DOUBLE)) and double.first / double.lines > MAX_GROWTH * standard.first / standard.lines:
        yield "time grows faster than the number of lines"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true", help="the standard shape only")
    parser.add_argument("--runs", type=int, default=3, help="of each shape; the median is shown")
    options = parser.parse_args()

    results = {}
    with tempfile.TemporaryDirectory() as home:
        try:
            bench = Bench(Path(home))
            for shape in [STANDARD] if options.quick else [HALF, STANDARD, DOUBLE, ONE_LARGE, MANY_SMALL]:
                with bench.simulator(shape) as url:
                    runs = [bench.measure(url) for _ in range(options.runs)]
                results[shape] = Timing(*map(statistics.median, zip(*runs, strict=True)))
        finally:
            Cluster(Path(home)).stop()

    table = Table("properties", "lines", "COPY", "first sync", "unchanged", "a day later", "peak MB")
    for shape, timing in results.items():
        syncs = (f"{s:.2f} s ({s / timing.copy:.2f}x)" for s in (timing.first, timing.unchanged, timing.next_day))
        table.add_row(
            str(shape.properties), f"{timing.lines:,.0f}", f"{timing.copy:.2f} s", *syncs, f"{timing.megabytes:.0f}"
        )
    Console(width=120).print(table)
    sys.exit("\n".join(f"Missed: {miss}" for miss in missed_targets(results)) or None)


if __name__ == "__main__":
    main()
