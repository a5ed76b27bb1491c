import asyncio
import mimetypes
import socket
import sys
import threading
import time

import httpx
import pytest
from fastapi.testclient import TestClient

import rollwise
from rollwise_cli.main import run
from rollwise_cli.views import Catalog
from rollwise_cli.web import lanes
from rollwise_cli.web.app import create_app
from rollwise_cli.web.guard import MAX_BODY
from rollwise_cli.web.server import announce


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_a_network"),
    [
        ("localhost:8765", 200, 200),
        ("127.0.0.1", 200, 200),
        ("[::1]:8765", 200, 200),
        ("192.0.2.7:8765", 403, 200),
        ("Kitchen.local:8765", 403, 200),
        ("localhost.example", 403, 403),
        ("", 403, 403),
    ],
)
def test_only_the_servers_own_names_are_answered(client, host, on_loopback, on_a_network):
    opened = TestClient(create_app(Catalog(), ["kitchen.local"]))
    statuses = [one.get("/", headers={"Host": host}).status_code for one in (client, opened)]
    assert statuses == [on_loopback, on_a_network]


def test_an_oversized_body_is_refused_even_without_a_length(client):
    chunks = iter([b" " * MAX_BODY, b'{"dice": "13244"}'])
    answer = client.post("/api/score", content=chunks, headers={"Content-Type": "application/json"})
    assert (answer.status_code, "64 KiB" in answer.json()["error"]) == (413, True)


def test_what_a_form_on_another_site_could_send_is_refused(client):
    headers = {"Content-Type": "text/plain"}
    assert client.post("/api/score", content='{"dice": 13244}', headers=headers).status_code == 415


@pytest.mark.parametrize("path", ["/docs", "/redoc", "/static/%2e%2e/app.py"])
def test_nothing_is_served_but_the_page_and_the_routes(client, path):
    assert "There is no route" in client.get(path).json()["error"]


def test_the_page_may_load_only_from_its_own_server(client):
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]


def test_advice_for_points_passes_a_full_queue_of_slow_questions(monkeypatch):
    release, started = threading.Event(), []
    seats = rollwise.seats()

    def held_up(*_, **__):
        started.append(None)
        release.wait(60)
        return seats

    async def crowd():
        transport = httpx.ASGITransport(create_app(Catalog()))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            await client.post("/api/advise", json={"dice": "13244"})
            slow = [
                asyncio.create_task(client.post("/api/hand", json={"players": 2}))
                for _ in range(lanes.RUNNING + lanes.WAITING + 1)
            ]
            refused = await next(asyncio.as_completed(slow))
            quick = await client.post("/api/advise", json={"dice": "66621"})
            running = len(started)
            release.set()
            return refused, quick, running, await asyncio.gather(*slow)

    monkeypatch.setattr(rollwise, "seats", held_up)
    refused, quick, running, slow = asyncio.run(crowd())
    assert (refused.status_code, quick.status_code) == (429, 200)
    assert running <= lanes.RUNNING
    assert sum(answer.status_code == 200 for answer in slow) == len(slow) - 1


@pytest.mark.parametrize("vs", ["", {}, 0])
def test_an_opponent_with_nothing_yet_is_still_a_slow_question(client, monkeypatch, vs):
    client.post("/api/advise", json={"dice": "13244"})
    monkeypatch.setattr(lanes, "WAITING", -lanes.RUNNING)
    assert client.post("/api/advise", json={"dice": "13244"}).status_code == 200
    assert client.post("/api/advise", json={"dice": "13244", "vs": vs}).status_code == 429


def test_the_pages_files_keep_their_types_whatever_the_system_says():
    for suffix in (".css", ".js"):
        mimetypes.add_type("application/x-wrong", suffix)
    client = TestClient(create_app(Catalog()), base_url="http://localhost")
    types = [
        client.get(f"/static/{name}").headers["Content-Type"] for name in ("base.css", "dom.js")
    ]
    assert [kind.split(";")[0] for kind in types] == ["text/css", "text/javascript"]


def test_work_past_the_time_limit_is_stopped(client, monkeypatch):
    monkeypatch.setattr(lanes, "MOST_SECONDS", 0)
    answer = client.post("/api/odds", json={"card": "open=chance"})
    assert (answer.status_code, "limit of 0 s" in answer.json()["error"]) == (422, True)


def test_work_stops_when_its_client_leaves(monkeypatch):
    started, ended, reports = threading.Event(), threading.Event(), []

    def endless(*_, progress, **__):
        started.set()
        try:
            while len(reports) < 3000:
                reports.append(progress("Working", 0.5))
                time.sleep(0.01)
        finally:
            ended.set()

    messages = [{"type": "http.request", "body": b"{}"}]

    async def receive():
        if messages:
            return messages.pop()
        await asyncio.to_thread(started.wait, 60)
        return {"type": "http.disconnect"}

    async def send(message):
        pass

    monkeypatch.setattr(rollwise, "odds", endless)
    headers = [(b"host", b"localhost"), (b"content-type", b"application/json")]
    asked = {"type": "http", "method": "POST", "path": "/api/odds", "query_string": b""}
    asyncio.run(create_app(Catalog())(asked | {"headers": headers}, receive, send))
    assert ended.is_set()
    assert len(reports) < 3000


def test_serve_listens_on_loopback(address):
    assert address.startswith("http://127.0.0.1:")
    assert httpx.get(f"{address}api/health", trust_env=False).json() == {
        "version": rollwise.__version__
    }


def test_an_open_server_gives_a_usable_address_and_a_warning(capsys):
    announce("0.0.0.0", 8765)
    printed = capsys.readouterr()
    assert ":8765/" in printed.out
    assert "//0.0.0.0" not in printed.out and "//127." not in printed.out
    assert "Anyone on this network" in printed.err


def test_a_port_in_use_is_one_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "another --port" in capsys.readouterr().err


def test_without_the_extra_serve_says_how_to_install_it(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert run(["serve"]) == 1
    assert 'pip install ".[web]"' in capsys.readouterr().err


def test_a_rule_file_cannot_take_the_name_of_a_built_in_game(tmp_path):
    file = tmp_path / "yahtzee.toml"
    file.write_text('version = 1\nextends = "yacht"\n')
    with pytest.raises(rollwise.InputError, match="Two games"):
        Catalog([str(file)])
