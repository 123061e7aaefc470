import hashlib
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer, SimpleHTTPRequestHandler

import pytest

from absa_corpora import ExecutionError
from absa_corpora.storage.cache import download_corpus_file


def test_a_download_is_checked_kept_and_repaired(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_CACHE", str(tmp_path / "cache"))
    (tmp_path / "a.xml").write_bytes(b"content")
    sha256 = hashlib.sha256(b"content").hexdigest()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.xml"
        with pytest.raises(ExecutionError, match="set ABSA_DATA"):
            download_corpus_file(url, "0" * 64, "x/a.xml")
        download_corpus_file(url, sha256, "x/a.xml").write_bytes(b"cont")
        assert download_corpus_file(url, sha256, "x/a.xml").read_bytes() == b"content"
        server.shutdown()
    assert download_corpus_file(url, sha256, "x/a.xml").read_bytes() == b"content"


def test_a_failed_download_is_retried_and_other_accounts_can_read_it(tmp_path, monkeypatch):
    statuses = [503, 200]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(statuses.pop(0))
            self.end_headers()
            self.wfile.write(b"content")

    monkeypatch.setenv("ABSA_CACHE", str(tmp_path))
    tmp_path.chmod(0o775)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        path = download_corpus_file(
            f"http://127.0.0.1:{server.server_port}", hashlib.sha256(b"content").hexdigest(), "a.xml"
        )
        server.shutdown()
    assert not statuses and path.stat().st_mode & 0o777 == 0o644
