"""Work in a process of its own, which a time limit can end."""

import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar

News = TypeVar("News")


def last_within(seconds: float, steps: Callable[[Path], Iterator[News]], start: News) -> tuple[News, str]:
    """The last thing that `steps` yielded, and why it stopped early, if it did.

    `steps` must survive pickling. It is given a scratch folder, which is removed however it ends.
    """
    context = multiprocessing.get_context("spawn")
    receiving, sending = context.Pipe(duplex=False)
    last, deadline = start, time.monotonic() + seconds
    with tempfile.TemporaryDirectory(prefix="crosswarp-", ignore_cleanup_errors=True) as scratch:
        process = context.Process(target=_work, args=(steps, Path(scratch), sending))
        process.start()
        assert process.pid
        sending.close()
        try:
            while receiving.poll(max(deadline - time.monotonic(), 0)):
                if (news := receiving.recv()) is None:
                    return last, ""
                last = news
            return last, f"It ran out of time, after {seconds:g} s."
        except EOFError:
            return last, "Crosswarp stopped with an error."
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.join()
            receiving.close()


def stop_all() -> None:
    """Ends the work that other threads wait for. Ctrl-C does not reach it, as it has process groups of its own."""
    for process in multiprocessing.active_children():
        process.kill()


def _work(steps: Callable[[Path], Iterator[News]], scratch: Path, parent: Connection) -> None:
    os.setpgrp()  # so that whatever it starts ends with it
    threading.Thread(target=_end_with_parent, daemon=True).start()
    tempfile.tempdir = str(scratch)
    for news in steps(scratch):
        parent.send(news)
    parent.send(None)


def _end_with_parent() -> None:
    """Only the parent keeps the time limit, and work that outlived it would hold the cache's locks."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.killpg(0, signal.SIGKILL)
