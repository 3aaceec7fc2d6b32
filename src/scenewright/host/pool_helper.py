"""A helper process of a `Pool`.

For each job it gets the pickled work and says that it is ready. It then answers each pickled list
of items with their results, until an empty message ends the job. Any error ends the process.
"""

import gc
import os
import pickle
import threading
from queue import SimpleQueue
from typing import IO

from scenewright.core.memory import COLLECT_AFTER, stopping_in_time

_LENGTH_BYTES = 8


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(_LENGTH_BYTES) + message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    head = stream.read(_LENGTH_BYTES)
    message = stream.read(int.from_bytes(head))
    if len(head) < _LENGTH_BYTES or len(message) < int.from_bytes(head):
        raise EOFError
    return message


def main() -> None:
    try:
        requests = os.fdopen(os.dup(0), "rb")
        replies = os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1):  # So that nothing else, such as git, can use the pipes.
            os.dup2(nowhere, standard)
        inbox: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
        gc.set_threshold(COLLECT_AFTER)
        while True:
            with stopping_in_time():
                _do_job(inbox, replies)
            gc.collect()
    finally:
        os._exit(1)


def _listen(requests: IO[bytes], inbox: SimpleQueue[bytes]) -> None:
    """The pipe closes however the caller ends, and this process then ends too, even in mid-work."""
    try:
        while True:
            inbox.put(receive(requests))
    finally:
        os._exit(0)


def _do_job(inbox: SimpleQueue[bytes], replies: IO[bytes]) -> None:
    work = pickle.loads(inbox.get())
    send(replies, b"")
    is_open = False
    while items := inbox.get():
        send(replies, pickle.dumps([work(item) for item in pickle.loads(items)]))
        if not is_open:
            gc.freeze()  # What the work has opened lasts, so no collection need walk it.
            is_open = True
    gc.unfreeze()
