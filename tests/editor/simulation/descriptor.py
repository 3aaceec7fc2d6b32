"""The file through which clients find the server."""

import json
import os

from .basics import timestamp


class Descriptor:
    def __init__(self, editor):
        self._editor = editor
        self._path = os.path.join(editor.project, "Library", "Pipeline", ".unity-pipeline-port")
        self.torn = False

    def text(self):
        editor = self._editor
        version, options = editor.version, editor.options
        port = editor.listener.port if editor.http else 0
        content = {
            "pid": os.getpid(),
            "port": port,
            "projectPath": editor.project,
            "projectName": os.path.basename(editor.project),
            "unityVersion": editor.unity_version,
            "mode": "batchmode" if options.batch_mode else "editor",
            "startedAt": editor.started_at,
            "lastHeartbeat": timestamp(),
            "evalToken": editor.token,
            **version.capabilities(),
        }
        if version.since("0.6") and not options.batch_mode:
            content["info"] = (
                "This Editor was started without -automated, so a dialog can block it."
            )
        if version.since("0.9"):
            endpoints = [{"type": "http", "port": str(port)}] if port else []
            if version.since("0.10"):
                endpoints.insert(0, {"type": "pipeline", "port": "0"})
            content.update(editor.role(), endpoints=endpoints)
        return json.dumps(content, indent=2, ensure_ascii=False)

    def write(self, text=None):
        """In place, as Unity does, so a reader can find it empty."""
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        content = (self.text() if text is None else text).encode()
        with open(self._path, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(content)
        self.torn = text is not None

    def refresh(self):
        if not self.torn:
            self.write()

    def tear(self, text=None, seconds=None):
        whole = self.text()
        self.write(whole[: len(whole) // 2] if text is None else text)
        if seconds is not None:
            self._editor.later(seconds, self.write, main_thread=False)

    def delete(self):
        if os.path.exists(self._path):
            os.remove(self._path)
