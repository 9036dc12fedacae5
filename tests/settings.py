import atexit
import os
import shutil
import tempfile
from pathlib import Path

# Set before the real settings load, so that no test sees the developer's own data or models.
_scratch = Path(tempfile.mkdtemp(prefix="newsbrowser-test-"))
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
_database_url = os.environ.get("TEST_DATABASE_URL", "")
for _name in [name for name in os.environ if name.startswith("NEWSBROWSER_")]:
    del os.environ[_name]
os.environ["NEWSBROWSER_DATA_DIR"] = str(_scratch / "data")
os.environ["NEWSBROWSER_MODELS_DIR"] = str(_scratch / "models")
os.environ["NEWSBROWSER_DOWNLOAD_MODELS"] = "false"
os.environ["NEWSBROWSER_DATABASE_URL"] = _database_url

from newsbrowser.settings import *  # noqa: E402, F403

# A command that a test starts has a SQLite database of its own, unless the test gives it another.
del os.environ["NEWSBROWSER_DATABASE_URL"]

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Django adds "testserver" to ALLOWED_HOSTS, which must not count as an outside name.
LOOPBACK_HOSTS = [*LOOPBACK_HOSTS, "testserver"]  # noqa: F405
