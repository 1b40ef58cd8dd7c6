"""What the tests of MCP, the hooks and the installer share."""

import contextlib
import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROWS = [{"identifier": n, "customer": f"name-{n}", "status": "shipped" if n % 3 else "open"} for n in range(60)]
ORDERS = json.dumps(ROWS, indent=2) + "\n"
UPLOAD = '''
    def retry_upload(blob):
        """Send a blob again after a failure."""
        delay = next_delay(3)
        return transmit(blob, delay)


    def next_delay(attempt):
        return 2**attempt
'''
# A sanitized build on a busy machine may be slower than a hook's default limit.
UNHURRIED = {"CONTEXT_OPTIMIZER_MAX_HOOK_LATENCY_MS": "0"}


def sidecar_of(winnow, path):
    (result,) = winnow.json("select", path)["results"]
    assert result["selected"]
    return Path(result["read_path"]).read_text().rstrip("\n")


class Mcp:
    def __init__(self, process):
        self.process = process
        self.last_id = 0

    def send(self, message):
        self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def start(self, method, **params):
        self.last_id += 1
        self.send({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})
        return self.last_id

    def ask(self, method, **params):
        sent = self.start(method, **params)
        reply = self.receive()
        assert reply["id"] == sent
        return reply

    def call(self, tool, /, fails=False, **arguments):
        result = self.ask("tools/call", name=tool, arguments=arguments)["result"]
        assert result["isError"] == fails, result
        return result["content"][0]["text"]


@contextlib.contextmanager
def connected(winnow, cwd, *args):
    """A connection that must end cleanly, with nothing left unread."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([winnow.binary, "mcp", *args], cwd=cwd, env=winnow.env, **pipes) as process:
        yield Mcp(process)
        process.stdin.close()
        assert (process.stdout.read(), process.stderr.read(), process.wait(60)) == (b"", b"", 0)
