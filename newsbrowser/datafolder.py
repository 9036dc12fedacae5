"""The folder that holds an installation's database, index and secret key."""

import secrets
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def prepare(folder: Path) -> str:
    """Creates what is missing, for its owner's eyes only, and returns the secret key."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "secret-key.lock"):
            return _stored_key(folder / "secret-key")
    except OSError as error:
        raise ImproperlyConfigured(
            f"the data folder {folder} can't be used ({error.strerror}); "
            "choose another with NEWSBROWSER_DATA_DIR"
        ) from error


def _stored_key(path: Path) -> str:
    if path.exists() and (key := path.read_text().strip()):
        return key
    key = secrets.token_urlsafe(50)
    # A temporary file is private from its first byte, and a kill never leaves half a key.
    with NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(key)
    Path(draft.name).replace(path)
    return key
