import atexit
import os
import shutil
import tempfile

# Set before the real settings load, so that no test touches the developer's own data.
os.environ["NEWSBROWSER_DATA_DIR"] = tempfile.mkdtemp(prefix="newsbrowser-test-")
os.environ.pop("NEWSBROWSER_DATABASE_URL", None)
atexit.register(shutil.rmtree, os.environ["NEWSBROWSER_DATA_DIR"], ignore_errors=True)

from newsbrowser.settings import *  # noqa: E402, F403
