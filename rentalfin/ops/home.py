"""The folder that holds the private database and the keys. Settings import this, so it avoids Django."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def is_root() -> bool:
    return os.geteuid() == 0


def home_folder() -> Path:
    default = "/var/lib/rentalfin" if is_root() else platformdirs.user_data_dir("rentalfin")
    home = Path(os.environ.get("RENTALFIN_HOME") or default).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        # Linked into place whole, so that two first starts agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
