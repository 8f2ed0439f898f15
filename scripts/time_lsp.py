#!/usr/bin/env python3
"""Measures the latency of the language server: `time_lsp.py DIRECTORY`.

Creates a site of 2,000 pages in DIRECTORY, which must not exist. Prints the 95th percentile of the
time from a keystroke in a 100 KB page to its diagnostics, in milliseconds.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import IO

PARAGRAPH = "The *scheduler* hands each ``task`` to a worker, which runs it and reports back.\n\n"
KEYSTROKE_COUNT = 300


def send_message(pipe: IO[bytes], message: dict[str, object]) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    pipe.flush()


def read_message(pipe: IO[bytes]) -> None:
    length = int(pipe.readline().split(b":")[1])
    pipe.readline()
    pipe.read(length)


def main() -> None:
    site = Path(sys.argv[1]).resolve()
    site.mkdir()
    (site / "conf.py").write_text("")
    for index in range(2000):
        (site / f"page{index}.rst").write_text(PARAGRAPH * 20)
    uri = (site / "page0.rst").as_uri()
    text = "A kernell.\n\n" + PARAGRAPH * (100_000 // len(PARAGRAPH))

    server = subprocess.Popen(["termpin", "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdin
    assert server.stdout
    send_message(server.stdin, {"id": 1, "method": "initialize", "params": {"capabilities": {}}})
    read_message(server.stdout)
    send_message(server.stdin, {"method": "initialized", "params": {}})
    document = {"uri": uri, "languageId": "rst", "version": 0, "text": text}
    send_message(
        server.stdin, {"method": "textDocument/didOpen", "params": {"textDocument": document}}
    )
    read_message(server.stdout)
    latencies = []
    for version in range(1, KEYSTROKE_COUNT + 1):
        position = {"line": 2 * version, "character": 0}
        change = {"range": {"start": position, "end": position}, "text": "So "}
        edit = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}
        start = time.perf_counter()
        send_message(server.stdin, {"method": "textDocument/didChange", "params": edit})
        read_message(server.stdout)
        latencies.append(1000 * (time.perf_counter() - start))
    server.kill()
    print(sorted(latencies)[KEYSTROKE_COUNT * 95 // 100])


if __name__ == "__main__":
    main()
