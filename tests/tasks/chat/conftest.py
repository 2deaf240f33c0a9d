import json
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import spacy

Asked = namedtuple("Asked", "text body headers path")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = body["messages"][-1]["content"].rpartition("\n")[2]
        self.server.asked.append(Asked(text, body, self.headers, self.path))
        reply = self.server.reply(text)
        status, content, *headers = self.server.completion(reply) if isinstance(reply, str) else reply
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in [("Content-Type", "application/json"), ("Retry-After-Ms", "1"), *headers]:
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class MockServer(ThreadingHTTPServer):
    """`reply` is given the text that is asked about. It returns the answer, or a status, a body and any headers."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.asked, self.reply = [], lambda text: text
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that has timed out has hung up."""

    def block(self, **settings):
        return {"@architectures": "spacy-smerti.ChatServer.v1", "url": self.url, "name": "large", **settings}

    @staticmethod
    def completion(content, finish_reason="stop", **message):
        message = {"role": "assistant", "content": content, **message}
        return 200, {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]}


@pytest.fixture(scope="package")
def standing_server():
    with MockServer() as server:
        yield server


@pytest.fixture
def server(standing_server):
    standing_server.asked, standing_server.reply = [], lambda text: text
    return standing_server


@pytest.fixture
def other_server():
    with MockServer() as server:
        yield server


@pytest.fixture(scope="package")
def open_config(tiny_config):
    """Every word that may be masked is, so that the tiny models' opinions don't matter."""
    return {**tiny_config, "similarity_threshold": -1.0, "mask_rate": 1.0}


@pytest.fixture(scope="package")
def served(open_config, standing_server):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("smerti", config={**open_config, "writer": standing_server.block()})
    return nlp
