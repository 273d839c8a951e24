"""Run the command in a fork of this process, which spares a long run thousands of start-ups."""

import functools
import gc
import importlib
import os
import pkgutil
import sys
import time

import project_brain
from project_brain.__main__ import main


@functools.cache
def _import_all():
    for module in pkgutil.walk_packages(project_brain.__path__, "project_brain."):
        importlib.import_module(module.name)
    gc.freeze()


def run(words, cwd, clock_error):
    """The exit code and the output. Not for use under pytest, which replaces the streams."""
    _import_all()
    sys.stdout.flush()
    reading, writing = os.pipe()
    child = os.fork()
    if not child:
        try:
            os.dup2(writing, 1)
            os.chdir(cwd)
            true_time = time.time
            time.time = lambda: true_time() + clock_error
            sys.argv = ["project-brain", *words]
            main()
        finally:
            os._exit(70)
    os.close(writing)
    with open(reading, "rb") as pipe:
        output = pipe.read()
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), output
