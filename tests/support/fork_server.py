"""Start commands as forks of one interpreter that has the program loaded.

Importing is most of a short command's time, and the tests run tens of thousands. Each command is
still a process of its own, with its own folder, environment and output.
"""

import functools
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@functools.cache
def _server():
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-X", "utf8", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )


def run(words, cwd, clock_error=0):
    """As `subprocess.run` would, with no input. It takes one call at a time."""
    server = _server()
    request = [words, str(cwd), dict(os.environ), clock_error]
    print(json.dumps(request), file=server.stdin, flush=True)
    return subprocess.CompletedProcess(words, *json.loads(server.stdout.readline()))


def _serve():
    import gc
    import importlib
    import pkgutil

    sys.path.insert(0, str(ROOT / "project-brain"))
    import project_brain
    from project_brain.__main__ import main

    for module in pkgutil.walk_packages(project_brain.__path__, "project_brain."):
        importlib.import_module(module.name)
    gc.freeze()
    for request in sys.stdin:
        words, cwd, environment, clock_error = json.loads(request)
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            if not (child := os.fork()):
                try:
                    for number, file in enumerate((open(os.devnull), output, errors)):
                        os.dup2(file.fileno(), number)
                    os.chdir(cwd)
                    os.environ.clear()
                    os.environ.update(environment)
                    time.tzset()
                    if clock_error:
                        time.time = lambda now=time.time, error=clock_error: now() + error
                    signal.alarm(120)
                    sys.argv = [str(ROOT / "bin" / "project-brain"), *words]
                    main()
                finally:
                    os._exit(70)
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            said = [
                os.pread(f.fileno(), os.fstat(f.fileno()).st_size, 0).decode()
                for f in (output, errors)
            ]
        print(json.dumps([code, *said]), flush=True)


if __name__ == "__main__":
    _serve()
