"""The desktop's own file dialog. It blocks, and may want a main thread, so it runs in a child process."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO

import pygame

from game.host.base import FILES, NOTICE, UserFile

CHILD = "import json, xdialog; print(json.dumps(list(xdialog.open_file('Open in Jagsaw', multiple=True))))"
NO_DIALOG = "The file dialog did not open. Drop your file on this window instead."


class FileDialog:
    """At most one open dialog."""

    def __init__(self) -> None:
        self._child: tuple[subprocess.Popen[bytes], IO[bytes]] | None = None

    def open(self) -> None:
        if self._child is None:
            answer = tempfile.TemporaryFile()  # noqa: SIM115 (unlike a pipe, it cannot fill up)
            command = [sys.executable, "-P", "-c", CHILD]
            self._child = subprocess.Popen(command, stdout=answer, stderr=subprocess.DEVNULL), answer

    def events(self) -> list[pygame.event.Event]:
        """The answer, once the dialog has closed. Cancelling gives none."""
        if self._child is None or self._child[0].poll() is None:
            return []
        (process, answer), self._child = self._child, None
        with answer:
            if process.returncode:
                return [pygame.event.Event(NOTICE, text=NO_DIALOG)]
            answer.seek(0)
            # On macOS xdialog takes the paths from osascript's log, and so returns its other lines too.
            paths = [Path(name) for name in json.load(answer) if os.path.exists(name)]
        return [pygame.event.Event(FILES, files=[UserFile.at(path) for path in paths])] if paths else []
