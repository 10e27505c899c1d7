"""Answers icc's batches from inside the user's process."""

import os
import shlex
import socket
import socketserver
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from icc._models import as_columns
from icc._program import IccError


def answer(questions: int, answers: int, predict: Callable[[pd.DataFrame], Any]) -> None:
    with open(questions, "rb") as source, open(answers, "wb") as sink:
        for batch in pa.ipc.open_stream(source):
            scores = pa.record_batch(as_columns(predict(batch.to_pandas(use_threads=False))))
            with pa.ipc.new_stream(sink, scores.schema) as stream:
                stream.write_batch(scores)
            sink.flush()


@contextmanager
def serving(predict: Callable[[pd.DataFrame], Any], scratch: Path) -> Iterator[str]:
    """Gives the command for icc. `scratch` is private to this user, and so is the socket in it."""
    failures: list[Exception] = []

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            questions, answers = socket.recv_fds(self.request, 16, 2)[1]
            try:
                answer(questions, answers, predict)
            except Exception as error:
                failures.append(error)
                with suppress(OSError):
                    self.request.sendall("".join(traceback.format_exception_only(error)).encode())

    # Through a descriptor, since a socket's own path must be short.
    folder = os.open(scratch, os.O_RDONLY)
    server = socketserver.ThreadingUnixStreamServer(f"/proc/self/fd/{folder}/socket", Handler)
    os.close(folder)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield shlex.join(
            [sys.executable, "-I", "-S", str(Path(__file__).with_name("_relay.py")), str(scratch)]
        )
    except IccError as error:
        raise error from (failures[-1] if failures and "last words" in str(error) else None)
    finally:
        server.shutdown()
        server.server_close()
