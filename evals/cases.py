import hashlib
import json
from pathlib import Path
from typing import Any

_DATA = Path(__file__).parent / "data"
SETS = ("tuning", "holdout")


def load_cases(kind: str, which: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (_DATA / f"{kind}-{which}.jsonl").read_bytes().splitlines()]


def data_version(kind: str, which: str) -> str:
    return hashlib.sha256((_DATA / f"{kind}-{which}.jsonl").read_bytes()).hexdigest()[:12]
