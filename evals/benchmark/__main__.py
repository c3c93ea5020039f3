"""Times every feature through every interface, beside its peers on the same books.

The exit status is 1 when a target is missed, or something of rentalfin's fails.
"""

import argparse
import os
import platform
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import platformdirs

from evals.benchmark import reading, writing
from evals.benchmark.bench import SIZES, Bench
from evals.benchmark.live import live
from evals.benchmark.peers.fava import fava
from evals.benchmark.peers.hledger import hledger
from evals.benchmark.peers.hordak import hordak
from evals.benchmark.processes import FailedError, NotTimedError
from evals.benchmark.results import Results, say
from evals.benchmark.targets import MISSED, judge, summary

PEERS = {"hordak": hordak, "hledger": hledger, "fava": fava}
PARTS: dict[str, Callable[[Bench], None]] = {
    "load": writing.load,
    "resync": writing.resync,
    "forecasts": reading.forecasts,
    "api": reading.api,
    "pages": reading.pages,
    "mcp": reading.tools,
    "live": live,
    "files": writing.files,
    "commands": reading.commands,
    "exports": reading.exports,
    **PEERS,
}


def _some_of(choices: Collection[str], text: str) -> list[str]:
    if unknown := [name for name in text.split(",") if name not in choices]:
        raise argparse.ArgumentTypeError(f"{', '.join(unknown)}: choose from {', '.join(choices)}")
    return text.split(",")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m evals.benchmark", description=__doc__)
    add = parser.add_argument
    add("--sizes", type=partial(_some_of, SIZES), default="small,100k,1m", help=f"of {', '.join(SIZES)}")
    add("--only", type=partial(_some_of, PARTS), default=[], metavar="PART,...", help=f"of {', '.join(PARTS)}")
    add("--runs", type=int, default=1, metavar="N", help="time even slow things N times, and give the median")
    add("--no-peers", action="store_true")
    add("--patience", type=float, default=1, metavar="X", help="multiply every time limit by X")
    add("--home", type=Path, metavar="DIR", help="keep the books and results here; DIR/SIZE is a RENTALFIN_HOME")
    add("--json", type=Path, metavar="FILE", help="default: DIR/benchmark.json, or else benchmark.json")
    add("--peers-in", type=Path, default=platformdirs.user_cache_path("rentalfin-peers"), metavar="DIR")
    options = parser.parse_args()
    if options.runs < 1 or not options.patience > 0:
        parser.error("--runs and --patience must be above zero")
    for size in options.sizes if options.home else []:
        if (home := options.home / size).exists() and not (home / "scratch").exists():
            parser.error(f"{home} was not made by the benchmark, which would replace its books")
    return options


def _run_part(bench: Bench, part: str) -> None:
    bench.part, started = part, time.monotonic()
    bench.results.forget(bench.name, part)
    try:
        PARTS[part](bench)
    except NotTimedError as error:
        bench.record("the part", status="not timed", note=str(error))
    except KeyboardInterrupt:
        bench.record("the part", status="failed", note="interrupted")  # so that half a part meets no target
        raise
    except Exception as error:
        if not isinstance(error, FailedError):
            traceback.print_exc()
        bench.record("the part", status="failed", note=repr(error))
    say(f"-- {bench.name} {part} took {time.monotonic() - started:.0f} s")


def _run_size(bench: Bench, options: argparse.Namespace) -> None:
    with bench.opened():
        if "load" in options.only or not bench.marker.exists():
            _run_part(bench, "load")
        for part in list(PARTS)[1:] if bench.marker.exists() else []:
            if part in (options.only or PARTS) and not (options.no_peers and part in PEERS):
                _run_part(bench, part)
    shutil.rmtree(bench.scratch)
    bench.scratch.mkdir()


def main() -> None:
    options = _options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    machine = f"{os.cpu_count()} cores, Python {platform.python_version()}, load {os.getloadavg()[0]:.1f} at the start"
    say(machine)
    is_whole = True
    with ExitStack() as stack:
        folder = (options.home or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        results = Results(options.json or (options.home or Path()) / "benchmark.json", keep_earlier=bool(options.home))
        settings = {"runs": options.runs, "patience": options.patience, "tools": options.peers_in.resolve()}
        try:
            for size in options.sizes:
                _run_size(Bench(size, folder, results, **settings), options)
        except KeyboardInterrupt:
            is_whole = False
            say("Interrupted. The targets are judged on what was measured.")

    targets = judge(results.all)
    judged = [{"target": t.name, "verdict": t.verdict, "checks": [c._asdict() for c in t.checks]} for t in targets]
    results.save(machine=machine, targets=judged)
    failed = [result for result in results.all if result.status == "failed"]
    say("\n".join(["", *summary(targets, results.started), *map(str, failed), f"Every figure is in {results.path}"]))
    has_missed = any(target.verdict == MISSED for target in targets)
    sys.exit(int(has_missed or not is_whole or any(result.part not in PEERS for result in failed)))


if __name__ == "__main__":
    main()
