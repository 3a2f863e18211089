"""Loopback servers that hold a client to each vendor's rules, and reply from a script."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789abcdefghijklmn"
NAME = "mender-1"
# A phrase that only that prompt has.
PURPOSES = {
    "agent": "one step a turn",
    "files": "Which files must change",
    "explain": "could the reported bug be in it",
    "rank": "Order the places",
    "reproduce": "Write a test that shows the bug",
    "score": "Score each answer",
    "opinion": "Each of these patches",
    "hint": "The author is a student",
    "locate": "Line: FILE:NUMBER",
    "patch": "Carry out the plan",
    "strategy": "How should it be fixed",
    "location": "Which one piece",
    "cause": "What is the root cause",
    "direct": "",
}


@dataclass
class Raw:
    """A response as it is, in place of a reply."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Cut:
    text: str


class Stall:
    pass


class HangUp:
    pass


def block(old, new, file=""):
    return f"{file}\n<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n"


def tokens_in(text):
    return len(text) // 4 + 1


class OpenAI:
    path = "/v1/chat/completions"
    embeddings_path = "/v1/embeddings"
    fields = ("model", "messages", "max_completion_tokens")  # as for a reasoning model

    def setting(self, url):
        return f"openai:{NAME}", {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": KEY}

    def error(self, status, message, code=None):
        return Raw(status, {"error": {"message": message, "type": "invalid_request_error", "code": code}})

    def check_key(self, headers):
        given = headers.get("Authorization", "").removeprefix("Bearer ")
        return given != KEY and self.error(401, f"Incorrect API key provided: {given}", "invalid_api_key")

    def check(self, headers, body):
        for name in body:
            if name not in self.fields:
                return self.error(400, f"Unsupported parameter: '{name}'", "unsupported_parameter")
        if body.get("model") != NAME:
            return self.error(404, f"The model `{body.get('model')}` does not exist", "model_not_found")
        return self.check_key(headers)

    def overflow(self, body):
        return self.error(400, "Please reduce the length of the messages.", "context_length_exceeded")

    def reply(self, text, is_cut, used):
        choice = {"message": {"role": "assistant", "content": text or None}}
        choice["finish_reason"] = "length" if is_cut else "stop"
        return {"choices": [choice], "usage": {"prompt_tokens": used[0], "completion_tokens": used[1]}}

    def embeddings(self, vectors):
        """Each has its index, so they may come in any order."""
        return {"data": [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)][::-1]}


class Server(OpenAI):
    """As llama-server and `transformers serve` are. It must never be sent a vendor's key."""

    fields = ("model", "messages", "max_tokens", "temperature")

    def setting(self, url):
        return f"{url}#{NAME}", {"OPENAI_API_KEY": "sk-must-stay-at-home-0123456789", "DARN_MODEL_KEY": KEY}

    def overflow(self, body):
        return Raw(400, {"error": {"code": 400, "message": "too long", "type": "exceed_context_size_error"}})


class Anthropic:
    path = "/v1/messages"

    def setting(self, url):
        return f"anthropic:{NAME}", {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY}

    def error(self, status, message, kind="invalid_request_error"):
        return Raw(status, {"type": "error", "error": {"type": kind, "message": message}})

    def check(self, headers, body):
        if headers.get("x-api-key") != KEY:
            return self.error(401, "invalid x-api-key", "authentication_error")
        if headers.get("anthropic-version") != "2023-06-01":
            return self.error(400, "anthropic-version: header is required")
        if set(body) - {"system"} != {"model", "messages", "max_tokens"}:
            return self.error(400, f"wrong fields: {sorted(body)}")
        if body["messages"][-1]["role"] != "user" or any(each["role"] == "system" for each in body["messages"]):
            return self.error(400, "wrong roles")
        return body["model"] != NAME and self.error(404, f"model: {body['model']}", "not_found_error")

    def overflow(self, body):
        return self.error(400, "prompt is too long: 9999 tokens > 999 maximum")

    def reply(self, text, is_cut, used):
        content = [{"type": "thinking", "thinking": block("x", "y")}, {"type": "text", "text": text}]
        usage = {"input_tokens": used[0], "output_tokens": used[1]}
        return {"content": content, "stop_reason": "max_tokens" if is_cut else "end_turn", "usage": usage}


class Ollama:
    path = "/api/chat"
    embeddings_path = "/api/embed"

    def setting(self, url):
        return f"ollama:{NAME}", {"OLLAMA_HOST": url.removeprefix("http://")}

    def check(self, headers, body):
        if body.get("stream", True):
            return Raw(200, '{"message": {"content": "a"}, "done": false}\n{"done": true}\n')
        options = body.get("options", {})
        needed = tokens_in(body["messages"][-1]["content"]) + options.get("num_predict", 0)
        assert body.get("truncate") is False, "a long prompt would be cut silently"
        assert options.get("num_ctx", 4096) >= needed
        return body["model"] != NAME and Raw(404, {"error": f"model '{body['model']}' not found"})

    def overflow(self, body):
        return Raw(400, {"error": "the input length exceeds the context length"})

    def reply(self, text, is_cut, used):
        reply = {"message": {"role": "assistant", "content": text}, "done_reason": "length" if is_cut else "stop"}
        return {**reply, "done": True, "prompt_eval_count": used[0], "eval_count": used[1]}

    def check_key(self, headers):
        return None

    def embeddings(self, vectors):
        return {"embeddings": vectors}


VENDORS = {"openai": OpenAI, "anthropic": Anthropic, "ollama": Ollama, "server": Server}


@dataclass
class Request:
    purpose: str
    prompt: str
    body: dict
    time: float


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        response = self.server.model.respond(self.path, self.headers, body)
        if isinstance(response, Stall):
            self.server.model.closing.wait()
        if not isinstance(response, Raw):
            return
        text = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        for name, value in {"Content-Length": len(text), **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text)

    def log_message(self, *arguments):
        pass


class Model:
    """A script gives, for each purpose, a reply, a function of the prompt, or a list of them whose last repeats."""

    def __init__(self, project, vendor):
        self.vendor = VENDORS[vendor]()
        self.script, self.requests, self.used = {}, [], [0, 0]
        self.context_tokens = 100_000
        self.embedding = None  # a function from a text to its vector
        self.lock, self.closing = threading.Lock(), threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.model = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.spec, variables = self.vendor.setting(self.url)
        self.flag = f"--model={self.spec}"
        project.environment.update(variables)
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def says(self, **script):
        self.script = {purpose: list(said) if isinstance(said, list) else [said] for purpose, said in script.items()}

    def purposes(self):
        return [request.purpose for request in self.requests]

    def prompts(self, purpose=None):
        return [request.prompt for request in self.requests if purpose in (None, request.purpose)]

    def embed(self, path, headers, body):
        self.requests.append(Request("embeddings", "\n".join(body["input"]), body, time.monotonic()))
        if path != self.vendor.embeddings_path or set(body) != {"model", "input"} or body["model"] != NAME:
            return Raw(404, "not found")
        return self.vendor.check_key(headers) or Raw(200, self.vendor.embeddings([*map(self.embedding, body["input"])]))

    def respond(self, path, headers, body):
        if "input" in body:
            return self.embed(path, headers, body)
        prompt = body["messages"][-1]["content"]
        purpose = next(name for name, phrase in PURPOSES.items() if phrase in prompt)
        with self.lock:
            self.requests.append(Request(purpose, prompt, body, time.monotonic()))
            if path != self.vendor.path or headers["Content-Type"] != "application/json":
                return Raw(404, "not found")
            if refusal := self.vendor.check(headers, body):
                return refusal
            if tokens_in(prompt) > self.context_tokens:
                return self.vendor.overflow(body)
            queue = self.script.get(purpose) or self.script.get("otherwise") or ["I cannot tell."]
            said = queue.pop(0) if len(queue) > 1 else queue[0]
        said = said(prompt) if callable(said) else said
        if not isinstance(said, (str, Cut)):
            return said
        text = said.text if isinstance(said, Cut) else said
        used = (tokens_in(prompt), tokens_in(text))
        with self.lock:
            self.used = [self.used[0] + used[0], self.used[1] + used[1]]
        return Raw(200, self.vendor.reply(text, isinstance(said, Cut), used))
