"""The programs that we measure against, each in a virtual environment of its own."""

import subprocess
import sys
import venv
from pathlib import Path

CACHE = Path.home() / ".cache" / "scenewright"
SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"


def install(folder, requirement):
    """Returns the environment's Python."""
    python = folder / SCRIPTS / "python"
    if not (folder / SCRIPTS).is_dir():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", requirement], check=True)
    return python
