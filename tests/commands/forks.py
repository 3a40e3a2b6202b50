"""Python processes that start quickly, because they are forked from one that has imported the libraries.

Django is not set up there, so each reads its own settings and imports the apps as a new process does.
"""

import atexit
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from multiprocessing import forkserver, util
from multiprocessing.connection import Connection

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload([__name__, "tests.commands.preloaded"])
# Unless the fork server is waited for, `time` leaves out the CPU that its children used.
util.Finalize(None, forkserver._forkserver._stop, exitpriority=-1)


class Fork:
    """Like `subprocess.Popen` of `python -m MODULE ...` or `python -c CODE ...`, in a new session."""

    def __init__(self, arguments, *, env, stdout, stderr, cwd="."):
        self.args = list(map(str, arguments))
        os.umask(umask := os.umask(0o022))
        with Connection(os.dup(stdout.fileno())) as out, Connection(os.dup(stderr.fileno())) as err:
            given = (self.args, env, cwd, umask, out, err)
            self._process = _CONTEXT.Process(target=_run, args=given, daemon=True)
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        """With its children, which are in its process group."""
        self.send_signal(signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)


@contextmanager
def forked_with_pipe(arguments, **options):
    """Gives the process, which is killed at the end, and a stream of both its outputs."""
    reading, writing = os.pipe()
    with os.fdopen(reading) as printed:
        with os.fdopen(writing, "w") as stream:
            process = Fork(arguments, stdout=stream, stderr=stream, **options)
        try:
            yield process, printed
        finally:
            process.kill()
            process.wait()


def _run(arguments, env, cwd, umask, out, err):
    os.setsid()
    os.chdir(cwd)
    os.umask(umask)
    os.environ.clear()
    os.environ.update(env)
    for number, stream in ((1, out), (2, err)):
        with stream:
            os.dup2(stream.fileno(), number)
    option, program, *rest = arguments
    sys.argv = [option, *rest]
    try:
        if option == "-m":
            runpy.run_module(program, run_name="__main__", alter_sys=True)
        else:
            exec(program, {"__name__": "__main__"})
    finally:
        _end_as_python_does()


def _end_as_python_does():
    """A fork skips the interpreter's exit, where SQLite is closed and its write-ahead log is removed."""
    from django.conf import settings
    from django.db import connections

    atexit._run_exitfuncs()
    if settings.configured:
        connections.close_all()
