import importlib.util
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """Real corpora and exports, which their licences keep out of this repository."""
    folder = Path(os.environ.get("SCIFIELDS_TEST_DATA", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        pytest.skip("the real data is absent; SCIFIELDS_TEST_DATA names its folder")
    return folder


@pytest.fixture(scope="session")
def spacy_model():
    if not importlib.util.find_spec("en_core_web_sm"):
        pytest.skip("spaCy's model en_core_web_sm is not installed")
    return "en_core_web_sm"


@pytest.fixture
def server():
    """A local web server. It serves `pages` by path, unless `answer` is replaced."""

    def from_pages(path, body):
        return (200, site.pages[path]) if path in site.pages else (404, b"")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            status, content = site.answer(self.path, body)
            if status:
                self.send_response(status)
                self.end_headers()
                self.wfile.write(content.encode() if isinstance(content, str) else content)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.pages, site.asked, site.url = {}, [], f"http://127.0.0.1:{site.server_port}"
        site.answer = from_pages
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()
