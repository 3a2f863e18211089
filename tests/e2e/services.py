"""Applications for each framework, and a server that runs one under darn on loopback."""

import contextlib
import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import time

from conftest import DARN

SHOP = """
    FEES = {"air": 9, "sea": 4}

    class Closed(Exception):
        pass

    def fee(kind):
        return «FEES[kind]→FEES.get(kind, 0)»

    def parse(text):
        return int(text)

    def hopeless(text):
        return len(text) // 0
"""

# In each, /fee/KIND has the bug, /mapped/TEXT fails into a 422 of the application's, and /hopeless/TEXT is a 500.
FLASK = """
    import flask, shop
    app = flask.Flask(__name__)

    @app.errorhandler(ValueError)
    def bad(error):
        return "bad", 422

    @app.get("/fee/<kind>")
    def fee(kind):
        return str(shop.fee(kind))

    @app.get("/mapped/<text>")
    def mapped(text):
        return str(shop.parse(text))

    @app.get("/hopeless/<text>")
    def hopeless(text):
        return str(shop.hopeless(text))

    @app.get("/absent/<name>")
    def absent(name):
        return flask.request.args[name]
"""

DJANGO = """
    import shop
    from django.conf import settings
    from django.core.asgi import get_asgi_application
    from django.core.wsgi import get_wsgi_application
    from django.http import HttpResponse, QueryDict
    from django.urls import path
    from django.utils.deprecation import MiddlewareMixin

    class Mapper(MiddlewareMixin):
        def process_exception(self, request, error):
            return HttpResponse("bad", status=422) if isinstance(error, ValueError) else None

    MIDDLEWARE = ["django.middleware.common.CommonMiddleware", "app.Mapper"]
    settings.configure(ROOT_URLCONF="app", ALLOWED_HOSTS=["*"], SECRET_KEY="-", MIDDLEWARE=MIDDLEWARE)

    ASYNC def fee(request, kind):
        return HttpResponse(str(shop.fee(kind)))

    ASYNC def mapped(request, text):
        return HttpResponse(str(shop.parse(text)))

    ASYNC def hopeless(request, text):
        return HttpResponse(str(shop.hopeless(text)))

    urlpatterns = [path("fee/<kind>", fee), path("mapped/<text>", mapped), path("hopeless/<text>", hopeless)]
    app, asgi = get_wsgi_application(), get_asgi_application()
"""

FASTAPI = """
    import fastapi, shop
    from fastapi.responses import PlainTextResponse

    def connection():
        try:
            yield "open"
        finally:
            pass

    app = fastapi.FastAPI(default_response_class=PlainTextResponse, dependencies=[fastapi.Depends(connection)])

    @app.exception_handler(ValueError)
    def bad(request, error):
        return PlainTextResponse("bad", 422)

    @app.get("/fee/{kind}")
    ASYNC def fee(kind: str):
        return str(shop.fee(kind))

    @app.get("/mapped/{text}")
    ASYNC def mapped(text: str):
        return str(shop.parse(text))

    @app.get("/hopeless/{text}")
    ASYNC def hopeless(text: str):
        return str(shop.hopeless(text))
"""

MIDDLEWARE = """
    @app.middleware("http")
    async def stamp(request, call_next):
        response = await call_next(request)
        response.headers["x-stamp"] = "1"
        return response
"""

TORNADO = """
    import asyncio, shop, sys, tornado.web

    class Handler(tornado.web.RequestHandler):
        async def get(self, action, text):
            await asyncio.sleep(0)
            self.write(str({"fee": shop.fee, "mapped": shop.parse, "hopeless": shop.hopeless}[action](text)))

        def write_error(self, status, exc_info):
            if isinstance(exc_info[1], ValueError):
                self.set_status(422)
            self.finish("bad")

    async def main():
        tornado.web.Application([("/(.*)/(.*)", Handler)]).listen(int(sys.argv[1]), "127.0.0.1")
        await asyncio.Event().wait()

    asyncio.run(main())
"""

AIOHTTP = """
    import shop, sys
    from aiohttp import web

    @web.middleware
    async def mapper(request, handler):
        try:
            return await handler(request)
        except ValueError:
            return web.Response(text="bad", status=422)

    async def handle(request):
        action = {"fee": shop.fee, "mapped": shop.parse, "hopeless": shop.hopeless}[request.match_info["action"]]
        return web.Response(text=str(action(request.match_info["text"])))

    app = web.Application(middlewares=[mapper])
    app.add_routes([web.get("/{action}/{text}", handle)])
    if __name__ == "__main__":
        web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]))
"""

GUNICORN = ["-m", "gunicorn", "--bind=127.0.0.1:PORT"]
UVICORN = ["-m", "uvicorn", "--host=127.0.0.1", "--port=PORT", "--log-level=warning"]


def plain(source):
    return source.replace("ASYNC ", "")


def asynchronous(source):
    return source.replace("ASYNC ", "async ")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return found


def records(project):
    return json.loads(project.darn("log", "--json").stdout)["records"]


class Started:
    """A command under darn, in the background, with its stdout and stderr in files."""

    def __init__(self, project, *arguments):
        self.output, self.errors = project.folder / "stdout", project.folder / "stderr"
        with self.output.open("w") as output, self.errors.open("w") as errors:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors}
            environment = {**project.environment, "XDG_RUNTIME_DIR": str(project.folder)}
            self.process = subprocess.Popen(
                [DARN, "run", *arguments], cwd=project.root, env=environment, start_new_session=True, **streams
            )

    @property
    def log(self):
        return self.errors.read_text()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        print(self.log[-6000:])


class Server(Started):
    def __init__(self, project, command, *flags):
        self.port = free_port()
        super().__init__(project, *flags, "--", sys.executable, *(w.replace("PORT", str(self.port)) for w in command))

    def __enter__(self):
        try:
            wait_until(self._answers)
        except BaseException:
            self.__exit__()
            raise
        return self

    def _answers(self):
        assert self.process.poll() is None
        with contextlib.suppress(ConnectionError):
            return self.get("/fee/air") == (200, "9")

    def get(self, path):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=100)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read().decode()
