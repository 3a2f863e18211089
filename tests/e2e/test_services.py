"""Real frameworks on real servers: the request that would have got a 500 gets its 200."""

import gzip
import http.server
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from services import (
    AIOHTTP,
    DJANGO,
    FASTAPI,
    FLASK,
    GUNICORN,
    MIDDLEWARE,
    SHOP,
    TORNADO,
    UVICORN,
    Server,
    Started,
    asynchronous,
    plain,
    records,
    wait_until,
)

ASYNCIO, UVLOOP = [*UVICORN, "--loop=asyncio"], [*UVICORN, "--loop=uvloop"]
STACKS = {
    "flask-gunicorn": (FLASK, [*GUNICORN, "app:app"]),
    "flask-gunicorn-threads": (FLASK, [*GUNICORN, "--threads=4", "app:app"]),
    "flask-werkzeug": (FLASK, ["-m", "flask", "run", "--host=127.0.0.1", "--port=PORT"]),
    "django-gunicorn": (plain(DJANGO), [*GUNICORN, "app:app"]),
    "django-uvicorn": (plain(DJANGO), [*ASYNCIO, "--lifespan=off", "app:asgi"]),
    "django-async-uvloop": (asynchronous(DJANGO), [*UVLOOP, "app:asgi"]),
    "fastapi-uvicorn": (plain(FASTAPI), [*ASYNCIO, "app:app"]),
    "fastapi-middleware-uvloop": (plain(FASTAPI + MIDDLEWARE), [*UVLOOP, "app:app"]),
    "fastapi-async-middleware": (asynchronous(FASTAPI + MIDDLEWARE), [*ASYNCIO, "app:app"]),
    "fastapi-async-middleware-uvloop": (asynchronous(FASTAPI + MIDDLEWARE), [*UVLOOP, "app:app"]),
    "fastapi-async-gunicorn": (asynchronous(FASTAPI), [*GUNICORN, "-k", "uvicorn.workers.UvicornWorker", "app:app"]),
    "tornado": (TORNADO, ["app.py", "PORT"]),
    "aiohttp": (AIOHTTP, ["app.py", "PORT"]),
    "aiohttp-gunicorn": (AIOHTTP, [*GUNICORN, "-k", "aiohttp.GunicornWebWorker", "app:app"]),
}


def given(project):
    """The fix, with time enough for a busy machine."""
    return "--generators=none", f"--candidate={project.diff()}", "--loop-budget=30s"


def gate(project):
    """Flags for a model that never answers, so that a search lasts for as long as it may."""
    return "--generators=model", f"--model=cmd:touch {project.folder}/asked; sleep 100"


@pytest.mark.parametrize("stack", STACKS)
def test_a_500_becomes_a_200_and_a_mapped_error_is_left_alone(project, stack):
    source, command = STACKS[stack]
    project.write(app=source, shop=SHOP)
    with Server(project, command, *given(project)) as server:
        assert [server.get("/mapped/x") for _ in range(6)] == [(422, "bad")] * 6
        assert "darn: " not in server.log
        assert server.get("/fee/rail") == (200, "0")
        assert [server.get("/fee/road"), server.get("/fee/sea")] == [(200, "0"), (200, "4")]
        assert server.get("/hopeless/x")[0] == 500
    assert [(each["outcome"], each["times"]) for each in records(project)] == [("declined", 1), ("healed", 1)]


@pytest.mark.slow
def test_the_thread_pool_of_an_older_anyio(project):
    older = project.folder / "older"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", f"--target={older}", "anyio==4.16.0"]
    assert project.run(*install, cwd=project.folder).returncode == 0
    project.environment["PYTHONPATH"] = str(older)
    project.write(app=plain(FASTAPI), shop=SHOP)
    with Server(project, [*ASYNCIO, "app:app"], *given(project)) as server:
        assert [server.get("/mapped/x"), server.get("/fee/rail")] == [(422, "bad"), (200, "0")]


@pytest.mark.parametrize("loop", [ASYNCIO, UVLOOP], ids=["asyncio", "uvloop"])
def test_a_handler_that_awaits_after_its_bug(project, loop):
    project.write(
        app="""
        import asyncio, fastapi
        app, FEES = fastapi.FastAPI(), {"air": 9}

        @app.get("/fee/{kind}")
        async def fee(kind: str):
            answer = «FEES[kind]→FEES.get(kind, 0)»
            await asyncio.sleep(0.3)
            return answer
        """
    )
    with Server(project, [*loop, "app:app"], *given(project)) as server:
        assert server.get("/fee/rail") == (200, "0")


def test_a_frameworks_own_answer_is_no_crash(project):
    project.write(app=FLASK, shop=SHOP)
    with Server(project, [*GUNICORN, "app:app"]) as server:
        assert server.get("/absent/name")[0] == 400
    assert not (project.root / ".darn").exists()


@pytest.mark.parametrize("stack", ["flask-gunicorn", "fastapi-uvicorn"])
def test_a_handler_for_every_exception_is_the_applications_answer(project, stack):
    source, command = STACKS[stack]
    project.write(app=source.replace("(ValueError)", "(Exception)"), shop=SHOP)
    with Server(project, command, *given(project)) as server:
        assert server.get("/fee/rail") == (422, "bad")
    assert not (project.root / ".darn").exists()


@pytest.mark.parametrize("stack", ["flask-gunicorn", "fastapi-async-gunicorn"])
@pytest.mark.slow
def test_workers_under_load_lose_no_response_and_search_once(project, stack):
    """With darn's own patch."""
    source, command = STACKS[stack]
    shop = SHOP.replace("«FEES[kind]→FEES.get(kind, 0)»", 'FEES.get(kind) or "no fee for " + len(kind)')
    project.write(app=source, shop=shop)
    command = [*command[:-1], "--workers=4", command[-1]]
    paths = ["/fee/rail" if index % 100 == 50 else "/fee/air" for index in range(3000)]
    with Server(project, command, "--loop-budget=30s") as server, ThreadPoolExecutor(16) as clients:
        answers = list(clients.map(server.get, paths))
    assert answers == [(200, "9" if path == "/fee/air" else "no fee for 4") for path in paths]
    assert len(records(project)) == server.log.count("  patch  ") == 1
    assert 1 <= server.log.count("from another process") == records(project)[0]["times"] - 1 <= 3


@pytest.mark.parametrize("stack", ["flask-gunicorn-threads", "fastapi-uvicorn", "aiohttp"])
@pytest.mark.slow
def test_a_thousand_requests_at_one_bug(project, stack):
    source, command = STACKS[stack]
    project.write(app=source, shop=SHOP)
    with Server(project, command, *given(project)) as server, ThreadPoolExecutor(250) as clients:
        answers = list(clients.map(server.get, ["/fee/rail"] * 1000))
    assert answers == [(200, "0")] * 1000
    assert server.log.count("darn: ") == 1


def test_a_hopeless_bug_is_searched_for_once_and_then_costs_nothing(project):
    project.write(app=FLASK, shop=SHOP)
    with Server(project, [*GUNICORN, "--workers=2", "app:app"], *given(project)) as server:
        assert {server.get("/hopeless/x")[0] for _ in range(200)} == {500}
    assert server.log.count("  reason  ") == 1
    assert 10 <= server.log.count("as before in this run") <= 20


def test_other_threads_serve_during_a_search(project):
    project.write(app=FLASK, shop=SHOP)
    server = Server(project, [*GUNICORN, "--threads=2", "app:app"], *gate(project))
    with ThreadPoolExecutor() as clients, server:
        paused = clients.submit(server.get, "/fee/rail")
        wait_until((project.folder / "asked").exists)
        assert [server.get("/fee/sea"), server.get("/mapped/x")] == [(200, "4"), (422, "bad")]
        assert not paused.done()


def test_a_search_that_stops_an_event_loop_has_the_shorter_budget(project):
    project.write(app=AIOHTTP, shop=SHOP)
    with Server(project, ["app.py", "PORT"], *gate(project), "--loop-budget=2s") as server:
        assert server.get("/fee/rail")[0] == 500
    assert "for at most 2s" in server.log


@pytest.mark.parametrize("stack", ["flask-gunicorn", "fastapi-async-gunicorn"])
@pytest.mark.slow
def test_a_worker_outlives_its_masters_timeout(project, stack):
    source, command = STACKS[stack]
    project.write(app=source, shop=SHOP)
    (project.folder / "reply").write_text("def fee(kind):\n    return FEES.get(kind, 0)\n")
    flags = ["--generators=model", f"--model=cmd:sleep 9; cat {project.folder}/reply", "--confidence=any"]
    with Server(project, [*command, "--timeout=6"], *flags, "--model-calls=1", "--loop-budget=1m") as server:
        assert server.get("/fee/rail") == (200, "0")
    assert "WORKER TIMEOUT" not in server.log


class Sentry(http.server.ThreadingHTTPServer):
    def __init__(self):
        self.reported = []
        super().__init__(("127.0.0.1", 0), SentryHandler)
        threading.Thread(target=self.serve_forever, daemon=True).start()
        dsn = f"http://key@127.0.0.1:{self.server_port}/1"
        self.setup = f"\n    import sentry_sdk\n    sentry_sdk.init({dsn!r})"


class SentryHandler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        for line in gzip.decompress(self.rfile.read(int(self.headers["Content-Length"]))).splitlines():
            self.server.reported += [each["type"] for each in json.loads(line).get("exception", {}).get("values", [])]
        self.send_response(200)
        self.end_headers()


@pytest.fixture
def sentry():
    with Sentry() as server:
        yield server
        server.shutdown()


@pytest.mark.parametrize("stack", ["flask-gunicorn", "django-uvicorn", "fastapi-uvicorn", "tornado", "aiohttp"])
@pytest.mark.slow
def test_sentry_hears_of_what_is_not_healed_and_of_nothing_else(project, sentry, stack):
    source, command = STACKS[stack]
    project.write(app=sentry.setup + source, shop=SHOP)
    with Server(project, command, *given(project)) as server:
        assert server.get("/fee/rail") == (200, "0")
        assert server.get("/hopeless/x")[0] == 500
        wait_until(lambda: sentry.reported)
    assert set(sentry.reported) == {"ZeroDivisionError"}


CELERY = """
    import celery, shop

    app = celery.Celery(broker="filesystem://", backend="file://results")
    app.conf.broker_transport_options = {"data_folder_in": "queue", "data_folder_out": "queue"}

    @app.task
    def fee(kind):
        with open("started", "a") as file:
            file.write(kind + "\\n")
        return shop.fee(kind)

    @app.task(throws=(ValueError,))
    def parse(text):
        return shop.parse(text)
"""
CLIENT = """
import app
jobs = [app.parse.delay("x"), app.fee.delay("rail"), app.fee.delay("air")]
print(*(type(value).__name__ if job.failed() else value for job in jobs for value in [job.get(90, False)]))
"""


@pytest.mark.parametrize("pool", ["prefork", "threads"])
@pytest.mark.slow
def test_a_celery_task_finishes(project, sentry, pool):
    project.write(app=sentry.setup + CELERY, shop=SHOP)
    for folder in ("queue", "results"):
        (project.root / folder).mkdir()
    worker = [
        "-m",
        "celery",
        "-A",
        "app",
        "worker",
        f"--pool={pool}",
        "-c",
        "2",
        "--without-mingle",
        "--without-gossip",
    ]
    with Started(project, *given(project), "--", sys.executable, *worker):
        done = project.run(sys.executable, "-c", CLIENT)
    assert done.stdout == "ValueError 0 9\n", done.stderr
    assert sorted((project.root / "started").read_text().split()) == ["air", "rail"]
    assert [each["outcome"] for each in records(project)] == ["healed"]
