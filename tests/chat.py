"""A small server with OpenAI's chat protocol, on loopback. A test says how it answers each request."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from typing import NamedTuple


class Request(NamedTuple):
    number: int  # from 0, in the order of arrival
    path: str
    key: str
    body: dict

    @property
    def text(self):
        return json.loads(self.body["messages"][-1]["content"])["text"]

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]["properties"]


def saying(content):
    """The status and the body of a completion with this content."""
    message = {"role": "assistant", "content": content}
    choice = {"index": 0, "finish_reason": "stop", "message": message}
    return 200, json.dumps({"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]})


def answering(label):
    return saying(json.dumps({"labels" if isinstance(label, list) else "label": label}))


def refusing(status, message="no"):
    return status, json.dumps({"error": {"message": message}})


@contextmanager
def chat_server(respond):
    """Yield the address, and the list of the requests so far. `respond` gives a request's status and body."""
    requests = []
    turn = Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with turn:
                request = Request(len(requests), self.path, self.headers["Authorization"].removeprefix("Bearer "), body)
                requests.append(request)
            status, text = respond(request)
            with suppress(OSError):  # the client has stopped waiting
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Retry-After-Ms", "1")
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
