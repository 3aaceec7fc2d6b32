"""A bare HTTP client, for checking the simulated Editor without the product's own."""

import http.client
import json


def request(editor, method, path, body=None, headers=None):
    """Return the status and the body, parsed if it is JSON."""
    connection = http.client.HTTPConnection("127.0.0.1", editor.port, timeout=10)
    try:
        connection.request(
            method,
            path,
            body,
            {"Authorization": f"Bearer {editor.token}"} if headers is None else headers,
        )
        response = connection.getresponse()
        content = response.read().decode()
    finally:
        connection.close()
    return response.status, json.loads(content) if response.getheader(
        "Content-Type"
    ) == "application/json" else content


def execute(editor, command, parameters=None, **envelope):
    return request(
        editor,
        "POST",
        "/api/exec",
        json.dumps({"command": command, "parameters": parameters, **envelope}),
    )
