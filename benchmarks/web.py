"""The server under 20 clients at once: errors, and advice for points against an empty route.

Run as `python benchmarks/web.py`. It starts a server of its own on loopback, and exits with 1
if any request fails or the median advice takes more than three times the empty route.
"""

import asyncio
import json
import statistics
import subprocess
import sys
import time
from urllib.parse import urlsplit

import rollwise

CLIENTS = 20
#: The two routes take turns, so that a change in the machine's load falls on both.
ROUNDS = 5
REQUESTS = 50
MOST_RATIO = 3
MOST_SECONDS = 120


def positions(count: int) -> list[dict[str, object]]:
    """The decisions of seeded games of Dice Poker, in the order in which a player meets them."""
    found = []
    while len(found) < count:
        match = rollwise.Match.start(bots=["medium"], seed=len(found))
        while not match.is_over:
            match = match.play(rollwise.bot_move(match)) if match.pending else match.roll()
        found += [
            {"dice": step.dice, "rolls_left": step.rolls_left, "card": str(step.card)}
            for step in match.steps
        ]
    return found[:count]


def request(path: str, query: object = None) -> bytes:
    if query is None:
        return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    body = json.dumps(query)
    return (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


async def client(port: int, requests: list[bytes]) -> list[float]:
    """The seconds of each request that succeeded.

    It speaks HTTP itself: a client library's own time would be added to both routes, and so
    flatter their ratio.
    """
    seconds = []
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        for one in requests:
            start = time.perf_counter()
            writer.write(one)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
            if head.split()[1] == b"200":
                seconds.append(time.perf_counter() - start)
    except (OSError, EOFError) as error:
        print(f"A client lost its connection: {error}", file=sys.stderr)
    writer.close()
    return seconds


async def measure(port: int) -> dict[str, list[float]]:
    each = CLIENTS * REQUESTS
    advice = [request("/api/advise", query) for query in positions(ROUNDS * each)]
    await client(port, advice[:REQUESTS])
    seconds: dict[str, list[float]] = {"empty route": [], "advice": []}
    for number in range(ROUNDS):
        batches = ([request("/api/health")] * each, advice[number * each :][:each])
        for times, batch in zip(seconds.values(), batches, strict=True):
            clients = (client(port, batch[n * REQUESTS :][:REQUESTS]) for n in range(CLIENTS))
            for some in await asyncio.gather(*clients):
                times += some
    return seconds


def main() -> int:
    command = [sys.executable, "-m", "rollwise_cli", "serve", "--port", "0", "-g", "dice-poker"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = urlsplit(server.stdout.readline().split()[-1]).port
            seconds = asyncio.run(asyncio.wait_for(measure(port), MOST_SECONDS))
        finally:
            server.terminate()
    sent = ROUNDS * CLIENTS * REQUESTS
    print(f"{CLIENTS} clients at once, {sent:,} requests for each route")
    for route, times in seconds.items():
        cuts = statistics.quantiles(times, n=100)
        print(
            f"{route:12} median {1e3 * cuts[49]:6.2f} ms, 99th percentile {1e3 * cuts[98]:6.2f} ms,"
            f" {sent - len(times)} errors"
        )
    empty, advice = map(statistics.median, seconds.values())
    print(f"Advice takes {advice / empty:.2f} times the empty route. The limit is {MOST_RATIO}.")
    return int(advice / empty > MOST_RATIO or any(len(times) < sent for times in seconds.values()))


if __name__ == "__main__":
    sys.exit(main())
