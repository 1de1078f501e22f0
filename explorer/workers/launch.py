"""Start a worker so that it imports nothing from the user's folders, which may hold a stranger's `random.py`.

It is a plain subprocess. Those of `multiprocessing` search the working folder, and a `Pool`'s members may start none.
"""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen

_PACKAGE_HOME = Path(__file__).resolve().parents[2]

# A fork in the middle of a launch would inherit the worker's ends of the pipes, and keep them open.
_launching = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_launching.acquire, after_in_parent=_launching.release, after_in_child=_launching.release
    )


def launch(niceness: int, preloaded: str) -> Popen[bytes]:
    command = [sys.executable, "-P", "-m", "explorer.workers.child", str(os.getpid()), str(niceness), preloaded]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(_import_path()), "OPENBLAS_NUM_THREADS": "1"}
    with _launching:
        return Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=_PACKAGE_HOME, env=environment)


def _import_path() -> list[str]:
    """The caller's, without its working folder and its script's folder, unless this package lies in one of those."""
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    users_folders = {Path(script).resolve().parent} if script and Path(script).is_absolute() else set()
    with suppress(OSError):  # the working folder may have been deleted
        users_folders.add(Path.cwd().resolve())
    folders = [Path(entry).resolve() for entry in sys.path if Path(entry).is_absolute()]
    kept = [folder for folder in folders if folder == _PACKAGE_HOME or folder not in users_folders]
    return list(map(str, kept if _PACKAGE_HOME in kept else [_PACKAGE_HOME, *kept]))
