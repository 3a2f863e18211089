"""darn mcp, through the official SDK's client and by hand."""

import asyncio
import json
import subprocess
import sys

import pytest
from conftest import DARN

GRADES = {
    "grades.py": "def passes(mark):\n    limit = 40\n    return mark «>→>=» limit\n",
    "test_grades.py": "from grades import passes\n\ndef test_it():\n    assert passes(40) and not passes(39)\n",
    "job.py": "from grades import passes\nprint([passes(int(mark)) for mark in input().split()])\n",
}
TESTS = [sys.executable, "-m", "pytest", "-q"]
STATELESS = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}


@pytest.fixture(autouse=True)
def files(project):
    project.write_files(GRADES)


def with_client(project, mode, work):
    mcp = pytest.importorskip("mcp")

    async def session():
        server = mcp.StdioServerParameters(command=DARN, args=["mcp"], cwd=project.root, env=project.environment)
        async with mcp.Client(server, mode=mode) as client:

            async def call(name, is_error=False, **arguments):
                result = await client.call_tool(name, arguments)
                assert result.is_error == is_error, result.content[0].text
                return result.content[0].text

            await work(client, call)

    asyncio.run(session())


@pytest.mark.parametrize("mode, version", [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_official_client_lists_the_tools_and_debugs_a_program(project, mode, version):
    async def work(client, call):
        assert client.protocol_version == version
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["trace_start", "trace_command", "locate", "locate_report", "repair"]
        started = await call("trace_start", command=[sys.executable, "job.py"], stdin="39 40 41\n")
        assert "[False, False, True]" in started
        session = started.splitlines()[0].partition("session: ")[2]
        story = await call("trace_command", session=session, command="break passes if mark == 40")
        assert "grades.py:passes#2" in story and "limit = 40" in story and "returns False" in story
        assert "near it are" in await call("trace_command", is_error=True, command="show pases")
        assert "then returns True" in await call("trace_command", command="execute at 3 limit = --39")

    with_client(project, mode, work)
    assert not list((project.folder / "state/darn/sessions").iterdir())


def test_the_official_client_locates_and_repairs(project):
    async def work(_client, call):
        assert "grades.py:" in await call("locate", command=TESTS)
        assert "1. grades.py" in await call("locate_report", report="A mark of 40 should pass.")
        assert "+    return mark >= limit" in await call("repair", command=TESTS, budget=60)
        assert "mark > limit" in (project.root / "grades.py").read_text()
        await call("repair", command=TESTS, apply=True)
        assert "mark >= limit" in (project.root / "grades.py").read_text()

    with_client(project, "auto", work)


def request(number, method, **parameters):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": parameters})


def tool(number, name, **arguments):
    return request(number, "tools/call", name=name, arguments=arguments)


def exchange(project, *lines, flags=()):
    done = project.darn("mcp", *flags, stdin="\n".join(lines))
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    "line, code",
    [
        ('{"jsonrpc": "2.0", "id": 1, "method"', -32700),
        ("\x00\xff", -32700),
        ("[" * 100_000, -32700),
        ("[]", -32600),
        ("7", -32600),
        ('{"id": 1, "method": "ping"}', -32600),
        ('{"jsonrpc": "2.0", "id": {}, "method": "ping"}', -32600),
        ('"' + "x" * (17 << 20) + '"', -32600),
        (request(1, "resources/list"), -32601),
        (tool(1, "nothing"), -32602),
        (request(1, "tools/call", name="locate", arguments=[]), -32602),
        (request(1, "tools/list", _meta={"io.modelcontextprotocol/protocolVersion": "2099-01-01"}), -32022),
    ],
    ids=range(12),
)
def test_a_bad_message_gets_an_error_and_the_server_lives_on(project, line, code):
    refusal, pong = exchange(project, line, '{"jsonrpc": "2.0", "method": "unheard/of"}', "", request(2, "ping"))
    assert refusal["error"]["code"] == code
    assert pong == {"jsonrpc": "2.0", "id": 2, "result": {}}


@pytest.mark.parametrize(
    "name, arguments, words",
    [
        ("trace_start", {}, "needs 'command'"),
        ("trace_start", {"command": []}, "'command' must be"),
        ("trace_start", {"command": ["x"], "timeout": "soon"}, "'timeout' must be"),
        ("trace_start", {"command": ["x"], "folder": "nowhere"}, "no folder 'nowhere'"),
        ("trace_start", {"command": ["no-such-program"]}, "cannot run 'no-such-program'"),
        ("trace_command", {"command": "show"}, "trace_start opens one"),
        ("trace_command", {"command": "start -- true", "session": "a"}, "no command 'start'"),
        ("trace_command", {"command": "show", "session": "gone"}, "no session 'gone'"),
        ("repair", {"command": TESTS, "aply": True}, "no argument 'aply'"),
    ],
)
def test_a_tool_s_failure_is_a_result(project, name, arguments, words):
    (response,) = exchange(project, tool(1, name, **arguments))
    assert response["result"]["isError"] and words in response["result"]["content"][0]["text"]


def test_each_kind_of_client_gets_its_own_form(project):
    old, listed, stateless = exchange(
        project,
        request(1, "initialize", protocolVersion="2024-11-05"),
        request(2, "tools/list"),
        request(3, "tools/list", _meta=STATELESS),
    )
    assert old["result"]["protocolVersion"] == "2024-11-05"
    assert set(listed["result"]) == {"tools"}
    assert set(stateless["result"]) == {"tools", "resultType", "ttlMs", "cacheScope", "_meta"}


def test_a_reply_is_capped_and_says_so(project):
    name = "long_" * 300
    project.write(job=f"def {name}(mark):\n    return mark > 40\n\nassert {name}(40)\n")
    (response,) = exchange(project, tool(1, "repair", command=[sys.executable, "job.py"]), flags=["--max-bytes=1000"])
    text = response["result"]["content"][0]["text"]
    assert len(text) <= 1000 and "bytes are left out" in text


def test_a_running_call_can_be_cancelled_and_does_not_block_a_ping(project):
    project.write("import time\ntime.sleep(1000)\n")
    options = {"cwd": project.root, "env": project.environment, "text": True}
    with subprocess.Popen([DARN, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as server:
        print(tool(1, "trace_start", command=[sys.executable, "job.py"], timeout=100), file=server.stdin)
        print(request(2, "ping"), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 2
        cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
        assert server.communicate(json.dumps(cancel), timeout=60) == ("", None)
