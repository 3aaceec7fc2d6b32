"""One HTTP request on a connection of its own, which tells "never sent" from "reply lost"."""

from __future__ import annotations

import http.client
import json
import selectors
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from scenewright.core.deadline import Deadline
from scenewright.core.errors import Unreachable
from scenewright.host.descriptor import Descriptor, readable_descriptor

_WATCH_INTERVAL = 0.25


class NotSent(Exception):
    """The connection never opened, so nothing ran."""


class Lost(Exception):
    """The request was sent and no whole reply came, so it may have run."""


class Silent(Lost):
    """The connection stayed open and silent until the deadline: the Editor is busy, not gone."""


class Response(NamedTuple):
    status: int
    body: dict[str, Any]
    """Empty for a reply that is no JSON object."""

    @property
    def is_unserved(self) -> bool:
        """Mono's listener sends a bare 400 while nothing holds the address, as around a reload."""
        return self.status == 400 and not self.body.keys() & {"success", "error", "errorDetails"}


def request(
    editor: Descriptor,
    route: str,
    deadline: Deadline,
    body: bytes | None = None,
    while_waiting: Callable[[], None] | None = None,
) -> Response:
    """GET, or POST with a body. A fresh connection costs 0.2 ms, and is never stale or proxied."""
    seconds = max(deadline.remaining, 0.01)
    with closing(http.client.HTTPConnection("127.0.0.1", editor.port, timeout=seconds)) as link:
        try:
            link.connect()
        except PermissionError:
            raise Unreachable(
                f"Permission was denied to connect to 127.0.0.1:{editor.port}.",
                fix="Let the sandbox reach the loopback address.",
                code="permission_denied",
            ) from None
        except OSError:
            raise NotSent from None
        headers = {
            "Authorization": f"Bearer {editor.eval_token}",
            "Content-Type": "application/json",
        }
        try:
            link.request("GET" if body is None else "POST", route, body, headers)
            _await_reply(link, editor, deadline, while_waiting)
            with link.getresponse() as reply:
                status, payload = reply.status, reply.read()
        except TimeoutError:
            raise Silent(f"no reply came {deadline.ending}") from None
        except (OSError, http.client.HTTPException):
            raise Lost("the connection closed before the reply") from None
    return _decode(status, payload, editor.eval_token)


def _await_reply(
    link: http.client.HTTPConnection,
    editor: Descriptor,
    deadline: Deadline,
    while_waiting: Callable[[], None] | None,
) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(link.sock, selectors.EVENT_READ)
        while not selector.select(min(_WATCH_INTERVAL, deadline.remaining)):
            if deadline.over:
                raise TimeoutError
            # A listener can outlive a reload, and accept requests that it never answers.
            if _is_replaced(editor) and not selector.select(
                min(_WATCH_INTERVAL, deadline.remaining)
            ):
                raise Lost("the Editor reloaded before the reply")
            if while_waiting:
                while_waiting()
    link.sock.settimeout(max(deadline.remaining, _WATCH_INTERVAL))


def _is_replaced(editor: Descriptor) -> bool:
    now = readable_descriptor(Path(editor.project_path), Deadline(0))
    return now is not None and (now.port, now.started_at) != (editor.port, editor.started_at)


def _decode(status: int, payload: bytes, token: str) -> Response:
    if len(token) >= 16:
        payload = payload.replace(token.encode(), b"[token]")  # Logs and eval results can quote it.
    try:
        body = json.loads(payload)
    except ValueError:
        body = None
    if isinstance(body, dict):
        return Response(status, body)
    if status == 200 and not payload.strip():
        raise Lost("the reply was empty")  # What a listener sends while it closes.
    return Response(status, {})
