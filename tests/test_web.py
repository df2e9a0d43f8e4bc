import asyncio
import shutil
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import spacy
import uvicorn
from playwright.sync_api import expect, sync_playwright
from samples import TEXTS, tags

from spacy_wsd_gcn.web.app import MAX_BODY_BYTES, MAX_CHARACTERS, create_app
from spacy_wsd_gcn.web.queue import BatchQueue, QueueFull

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def client(saved):
    nlp = spacy.load(saved)
    nlp.get_pipe("wsd_gcn").add_senses([{"id": "云.sky", "word": "云", "gloss": MARKUP}])
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(create_app(nlp), log_level="warning"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    while not server.started:
        time.sleep(0.01)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        yield client
    server.should_exit = True
    thread.join()


def test_health_schema_and_inventory(client):
    assert client.get("/health").json()["status"] == "ok"
    assert "/tag" in client.get("/openapi.json").json()["paths"]
    senses = client.get("/senses", params={"q": "蘋果"}).json()["senses"]
    assert [sense["id"] for sense in senses] == ["苹果.company", "苹果.fruit"]


def test_concurrent_clients_get_their_own_answers(client, trained):
    batches = [TEXTS[i % 13 :][: i % 4] for i in range(96)]
    with ThreadPoolExecutor(32) as pool:
        answers = pool.map(lambda texts: client.post("/tag", json={"texts": texts}).json(), batches)
    for texts, answer in zip(batches, answers, strict=True):
        found = [
            [(s["start"], s["end"], s["label"]) for s in r["spans"]] for r in answer["results"]
        ]
        assert found == [tags(doc) for doc in trained.pipe(texts)]


@pytest.mark.parametrize(
    "body, status, message",
    [
        (b"{", 422, "JSON"),
        (b'{"text": "a"}', 422, "texts"),
        (b'{"texts": ["\\ud83d"]}', 422, "surrogate|unicode"),
        (b'{"texts": ["%s"]}' % (b"a" * (MAX_CHARACTERS + 1)), 413, "characters"),
        (b" " * (MAX_BODY_BYTES + 1), 413, "bytes"),
    ],
    ids=["not json", "wrong key", "surrogate", "long text", "large body"],
)
def test_refusals(client, body, status, message):
    response = client.post("/tag", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert any(word in response.json()["detail"] for word in message.split("|"))


def test_a_full_queue_refuses_and_recovers():
    async def overload():
        queue = BatchQueue(max_requests=2, max_characters=100)
        answers = await asyncio.gather(
            *(queue.submit(list, [t]) for t in "abc"), return_exceptions=True
        )
        return answers, await queue.submit(list, ["d"])

    (first, second, third), later = asyncio.run(overload())
    assert (first, second, type(third), later) == (["a"], ["b"], QueueFull, ["d"])


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_page(client):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(str(client.base_url))
        page.fill("#text", f"🚀{MARKUP}。他学中医")
        page.click("text=Tag senses")
        expect(page.locator("#result")).to_contain_text(f"🚀{MARKUP}。他学中医")
        page.click("#result button:has-text('中医')")
        expect(page.locator("#alternatives h2")).to_have_count(2)
        page.click("nav >> text=Inventory")
        page.fill("#query", "云")
        expect(page.locator("#senses article p")).to_have_text([MARKUP])
        page.click("nav >> text=Lookup")
        page.fill("#description", "？")
        page.click("text=Find words")
        expect(page.locator("#error")).to_contain_text("description is empty")
        page.fill("#description", "天空")
        page.fill("#pattern", "?果")
        page.click("text=Find words")
        expect(page.locator("#matches h2")).to_have_text(["苹果"])
        assert page.locator("img").count() == 0
        assert all(url.startswith(str(client.base_url)) for url in requested)
