"""The same texts through Python, the command line and HTTP: python -m benchmarks.interfaces FILE.

It also times the command on a tenth of the input, to show how time and memory grow.
"""

import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from spacy_wsd_gcn.cli.reports import save_json
from spacy_wsd_gcn.formats.readers import read_texts
from spacy_wsd_gcn.loading import PipelineSpec

CLIENTS, HTTP_TEXTS = 32, 320
COMMAND = [sys.executable, "-m", "spacy_wsd_gcn"]


def time_command(texts: list[str], model: str) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        Path(folder, "in.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([*COMMAND, "tag", "in.jsonl", "-o", "out", "-m", model], cwd=folder)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.1)
    seconds = time.perf_counter() - start
    return {"characters": sum(map(len, texts)), "seconds": seconds, "peak_mb": peak / 1e6}


def time_http(texts: list[str], expected: list[list[str]]) -> dict[str, float]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen([*COMMAND, "serve", "--port", str(port)])
    transport = httpx.HTTPTransport(retries=8)  # Waits for the server to start.
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", transport=transport) as client:

            def ask(text: str) -> list[str]:
                (result,) = client.post("/tag", json={"texts": [text]}, timeout=60).json()[
                    "results"
                ]
                return [span["label"] for span in result["spans"]]

            ask(texts[0])
            start = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as pool:
                answers = list(pool.map(ask, texts))
            seconds = time.perf_counter() - start
    finally:
        server.terminate()
    right = sum(answer == labels for answer, labels in zip(answers, expected, strict=True))
    return {"cps": sum(map(len, texts)) / seconds, "requests": len(texts), "right": right}


def main(path: str) -> None:
    texts = [record.text for record in read_texts(Path(path))]
    nlp, some = PipelineSpec().load(), texts[:HTTP_TEXTS]
    nlp(some[0])
    start = time.perf_counter()
    expected = [[sense["label"] for sense in doc._.senses] for doc in nlp.pipe(some)]
    result = {
        "pipe_cps": sum(map(len, some)) / (time.perf_counter() - start),
        "http": time_http(some, expected),
        "command": [time_command(part, "fast") for part in (texts[::10], texts)],
    }
    print(result)
    save_json(Path("metrics/interfaces.json"), result)


if __name__ == "__main__":
    main(sys.argv[1])
