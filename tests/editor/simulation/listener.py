"""HTTP on a loopback socket, with the habits of Mono's listener."""

import contextlib
import socket
import struct
import time

from .basics import Unloaded, to_json
from .scheduling import Queue, spawn

REASONS = {200: "OK", 400: "Bad Request", 401: "Unauthorized", 403: "Forbidden", 404: "Not Found"}
CLOSING_STATUSES = (400, 413, 500, 503)
REPLIES_PER_CONNECTION = 101
LONGEST_DRAINED_BODY = 16 * 2**20


class Connection:
    """One client's socket, and the request that is being served on it."""

    def __init__(self, client):
        self._socket = client
        self._reader = client.makefile("rb")
        self._replies = 0
        self.open = True
        self.owes_reply = False  # Its command has run.
        self.method = self.target = self.body = None
        self.headers = {}
        self.record = {}

    def read_head(self, idle_timeout):
        self._socket.settimeout(idle_timeout)
        words = self._reader.readline().decode("latin-1").split()
        self._socket.settimeout(None)
        if len(words) != 3:
            return False
        self.method, self.target, _ = words
        self.headers = {}
        while line := self._reader.readline().decode("latin-1").strip():
            name, _, value = line.partition(":")
            self.headers[name.lower()] = value.strip()
        return True

    def read_body(self, limit):
        """A body over the limit reads as None. One far over it is not even taken off the socket."""
        length = int(self.headers.get("content-length", 0))
        if length > limit + LONGEST_DRAINED_BODY:
            raise ConnectionResetError
        body = self._reader.read(length)
        if len(body) < length:
            raise ConnectionResetError
        self.body = body if length <= limit else None

    def reply(self, status, content=None):
        """`content` is JSON data, plain text, or None for no body."""
        if not self.open:
            return
        is_text = content is None or isinstance(content, str)
        body = ((content or "") if is_text else to_json(content)).encode(errors="replace")
        self._replies += 1
        closing = status in CLOSING_STATUSES or self._replies == REPLIES_PER_CONNECTION
        closing = closing or self.headers.get("connection", "").lower() == "close"
        head = [
            f"HTTP/1.1 {status} {REASONS.get(status, 'Error')}",
            *([f"Content-Type: {'text/plain' if is_text else 'application/json'}"] if body else []),
            "Server: Mono-HTTPAPI/1.0",
            f"Content-Length: {len(body)}",
            "Connection: close"
            if closing
            else f"Keep-Alive: timeout=15,max={REPLIES_PER_CONNECTION - self._replies}",
        ]
        self.record["status"] = status
        with contextlib.suppress(OSError):
            self._socket.sendall("\r\n".join([*head, "", ""]).encode() + body)
        self.owes_reply = False
        if closing:
            self.cut()

    def cut(self):
        self.open = self.owes_reply = False
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def reset(self):
        self.open = self.owes_reply = False
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    def close(self):
        self.open = self.owes_reply = False
        self._reader.close()
        self._socket.close()


class Listener:
    def __init__(self, editor, handle):
        self._editor, self._handle = editor, handle
        self._socket = None
        self._connections = set()
        self.port = 0

    def start(self, port, *, insist=False):
        """Take `port`; if it is busy, wait for it when insisting and otherwise take any."""
        give_up = time.monotonic() + (5 if insist else 0)
        while self._socket is None:
            try:
                self._socket = socket.create_server(("127.0.0.1", port), backlog=256)
            except OSError:
                time.sleep(0.002)
                port = port if time.monotonic() < give_up else 0
        self.port = self._socket.getsockname()[1]
        spawn(self._accept, self._socket, Queue())

    def stop(self, *, politely):
        """Stop. Politely, Mono sends each open connection an empty 200; otherwise they are cut."""
        if self._socket is None:
            return
        listening, self._socket = self._socket, None
        with contextlib.suppress(OSError):
            listening.shutdown(socket.SHUT_RDWR)
        listening.close()
        for connection in list(self._connections):
            if politely:
                connection.reply(200)
            connection.cut()

    def owes_replies(self):
        return any(connection.owes_reply for connection in list(self._connections))

    def _accept(self, listening, turns):
        with contextlib.suppress(OSError):
            while True:
                client, _ = listening.accept()
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                spawn(self._serve, Connection(client), listening, turns)

    def _serve(self, connection, listening, turns):
        self._connections.add(connection)
        with contextlib.suppress(OSError, Unloaded):
            while self._socket is listening and connection.open:
                if not connection.read_head(self._editor.options.idle_timeout):
                    break
                self._serve_request(connection, turns)
        self._connections.discard(connection)
        connection.close()

    def _serve_request(self, connection, turns):
        version = self._editor.version
        place = turns.join()
        try:
            if version.before("0.5"):
                turns.wait(place)
            connection.read_body(2**25 if version.since("0.6") else 2**20)
            self._handle(self._editor, connection)
        finally:
            turns.leave(place)
