"""The threaded HTTP server under each stand-in that synchronous code must be able to reach."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Loopback:
    """Serves at `url` for the length of a `with` block."""

    def serve(self, method, target, headers, body):
        """Status, extra headers, and bytes or JSON data; or None to drop the connection."""
        raise NotImplementedError

    def __enter__(self):
        self.stopping = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.serve = self.serve
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Clients hang up when their deadline passes.
        with suppress(ConnectionError):
            super().handle()

    def answer(self):
        body = self.rfile.read(int(self.headers["content-length"] or 0))
        response = self.server.serve(self.command, self.path, self.headers, body)
        if response is None:
            self.close_connection = True
            return
        status, headers, content = response
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_PUT = do_POST = answer  # noqa: N815

    def log_message(self, *_):
        pass
