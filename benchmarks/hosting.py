"""Local servers for a site and for the runtime's host, behind one line that can be slowed or cut."""

import functools
import ssl
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from game.cli.web import SiteHandler
from game.cli.web_runtime import HOST

CHUNK = 16_384


class Line:
    """The visitor's connection, shared by every server and every part of the browser."""

    def __init__(self) -> None:
        self.bits_per_second, self.latency, self.cut = float("inf"), 0.0, False
        self.sent: list[tuple[str, int]] = []  # the path and size of each file that was sent whole
        self._free_at = 0.0
        self._lock = threading.Lock()

    def carry(self, size: int) -> None:
        """Wait as long as these bytes take, after those before them."""
        with self._lock:
            late = 8 * CHUNK / self.bits_per_second  # a sleep may overrun by this without idling the line
            self._free_at = max(self._free_at, time.monotonic() - late) + 8 * size / self.bits_per_second
            wait = self._free_at - time.monotonic()
        time.sleep(max(0, wait))


LINE = Line()


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Serve a folder, and give its address."""
    with _running(_Handler, folder) as port:
        yield f"http://127.0.0.1:{port}/"


@contextmanager
def standing_in(folder: Path) -> Iterator[list[str]]:
    """Serve a folder as the runtime's host, and give the options that send Chromium only there."""
    name = urlsplit(HOST).netloc
    with tempfile.TemporaryDirectory() as scratch:
        pem = str(Path(scratch, "host.pem"))
        certify = ["req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", f"/CN={name}"]
        Path(pem).write_bytes(_openssl(*certify, "-keyout", "-"))
        key = _openssl("pkey", "-in", pem, "-pubout", "-outform", "der")
        fingerprint = _openssl("base64", given=_openssl("sha256", "-binary", given=key)).decode().strip()
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(pem)
    with _running(_RuntimeHandler, folder, tls) as port:
        yield [
            f"--host-resolver-rules=MAP {name} 127.0.0.1:{port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"--ignore-certificate-errors-spki-list={fingerprint}",
            "--no-proxy-server",
        ]


def _openssl(*arguments: str, given: bytes = b"") -> bytes:
    return subprocess.run(["openssl", *arguments], input=given, capture_output=True, check=True).stdout


@contextmanager
def _running(handler: type[SiteHandler], folder: Path, tls: ssl.SSLContext | None = None) -> Iterator[int]:
    with _Server(("127.0.0.1", 0), functools.partial(handler, directory=str(folder))) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server.server_port
        server.shutdown()


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(SiteHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError, ssl.SSLError):  # the tab has closed
            super().handle()

    def do_GET(self) -> None:
        if LINE.cut:
            raise ConnectionAbortedError
        time.sleep(LINE.latency)
        super().do_GET()

    def copyfile(self, source: Any, outputfile: Any) -> None:
        while chunk := source.read(CHUNK):
            LINE.carry(len(chunk))
            outputfile.write(chunk)
        LINE.sent.append((self.path, source.tell()))


class _RuntimeHandler(_Handler):
    def translate_path(self, path: str) -> str:
        return super().translate_path(path.removeprefix(urlsplit(HOST).path))

    def end_headers(self) -> None:
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()
