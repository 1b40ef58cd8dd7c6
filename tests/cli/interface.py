"""What a build offers to programs, one fact a line. fixtures/interface.txt holds every fact that has been released.

After adding to the interface, add the new facts to that record. No line is ever taken out:

    build/venv/bin/python tests/cli/interface.py build/winnow
"""

import json
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from agents_support import ORDERS, ROOT, connected
from code_repo import Repo
from conftest import Winnow
from guidance_support import serving

RECORD = Path(__file__).parent / "fixtures/interface.txt"

PAY = '''
    import os
    from flask import Flask

    app = Flask(__name__)


    class Base:
        def receipt(self):
            return os.environ["RECEIPT_PRINTER"]


    def check_card(card):
        """Refuse a card that has expired."""
        if not card:
            raise ValueError(card)
        return card


    def charge(card):
        """Take a payment."""
        return check_card(card)
'''
CART = """
    from pay import Base, app, charge

    HANDLERS = [charge]


    class Cart(Base):
        def checkout(self, card):
            return charge(card)


    @app.route("/checkout")
    def submit(card):
        return Cart().checkout(card)
"""
TEST_PAY = "from pay import charge\n\n\ndef test_charge():\n    assert charge(1)\n"

# In order: some read what earlier ones stored.
CALLS = [
    "index",
    "status --repo .",
    "context charge",
    "context RECEIPT_PRINTER",
    "context --diff",
    "search payment --explain",
    "search pay.py",
    "symbol charge",
    "impact charge",
    "neighbors charge",
    "trace cart.py charge",
    "map",
    "map pay.py",
    "read charge cart.py:1-2 chrage",
    "grep charge -C 1",
    "grep charge -c",
    "read keys.txt",
    "eval --tasks ../tasks.jsonl",
    "select orders.json --include-candidates --report-out ../report.json",
    "verify ../report.json --check-files",
    "preview orders.json",
    "tokens pay.py",
    "catalog",
    "catalog db-changes",
    "catalog --host claude-code",
    "catalog --prompt 'add a column'",
    "bench --asks ../asks.md --name first",
    "bench --asks ../asks.md --name second --shuffle --baseline first --min match=0",
    "bench --asks ../asks.md --estimate",
    "bench --asks ../asks.md --agent claude --estimate",
    "asks template --asks ../new.md",
    "asks import ../triggers.json --skill db-changes --asks ../new.md",
    "runs",
    "runs first",
    "compare first second",
    "replay --package ../guidance --ghost none",
    "install claude",
    "doctor claude",
    "gain",
    "search",
]
REQUESTS = [
    ("/health", None),
    ("/status", None),
    ("/search?q=payment", None),
    ("/search?q=pay.py", None),
    ("/symbol?q=charge", None),
    ("/impact?q=charge", None),
    ("/neighbors?q=charge", None),
    ("/context", {"query": "charge"}),
    ("/api/pack", {"query": "charge"}),
    ("/api/read", {"targets": ["charge"], "as_text": True}),
    ("/api/files", None),
    ("/api/sidecar", {"path": "orders.json"}),
    ("/api/menu", None),
    ("/api/models", None),
    ("/api/asks", None),
    ("/api/runs", None),
]
TYPE_NAMES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}


def make_project(winnow):
    repo = Repo(winnow, winnow.home / "shop")
    shutil.copytree(ROOT / "examples/skills", repo.root / ".claude/skills")
    shutil.move(repo.root / ".claude/skills/asks.md", winnow.home)
    shutil.copytree(ROOT / "examples/guidance", winnow.home / "guidance")
    (winnow.home / "tasks.jsonl").write_text('{"query": "take a payment", "files": ["pay.py"]}\n')
    (winnow.home / "triggers.json").write_text('[{"query": "Add a column", "should_trigger": true}, {}]')
    repo.write({"pay.py": PAY, "cart.py": CART, "tests/test_pay.py": TEST_PAY, "orders.json": ORDERS, "a.bin": b"\0"})
    repo.commit().write({"pay.py": PAY.replace("return check_card(card)", "return check_card(card.strip())")})
    repo.write({"keys.txt": "ghp_" + "a1B2c3D4e5F6" * 3, ".git/info/exclude": "keys.txt\n"})
    winnow.cwd = repo.root


def command_facts(winnow):
    for command in re.findall(r"^  ([a-z]+) +[A-Z]", winnow.text("--help"), re.MULTILINE):
        yield f"command {command}"
        for short, long in re.findall(r"^ +(?:(-\w), )?(--[a-z0-9-]+)", winnow.text(command, "--help"), re.MULTILINE):
            yield from (f"flag {command} {flag}" for flag in (short, long) if flag)


def key_facts(owner, value, path=""):
    if path and value is not None:
        yield f"key {owner} {path} {TYPE_NAMES[type(value)]}"
    # The features of ranking are a map from their names, which change with the fit.
    if isinstance(value, dict) and not path.endswith(".features"):
        for key, inner in value.items():
            yield from key_facts(owner, inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from key_facts(owner, inner, f"{path}[]")


def reply_facts(winnow, commands):
    for call in CALLS:
        words = shlex.split(call)
        if f"command {words[0]}" not in commands:
            continue
        done = winnow.run(*words, "--json", status=None)
        owner = "--diff" if "--diff" in words else words[0]
        yield from key_facts(owner if done.stdout else "error", json.loads(done.stdout or done.stderr))


def argument_facts(owner, name, schema, is_required):
    """A choice of types offers each. An argument that was optional must stay so."""
    for choice in schema.get("anyOf", [schema]):
        yield f"{owner} {name} {choice['type']}"
        yield from (f"{owner} {name} = {value}" for value in choice.get("enum", []))
    if not is_required:
        yield f"{owner} {name} optional"


def schema_facts(owner, schema):
    required = schema.get("required", [])
    for name, inner in schema["properties"].items():
        yield from argument_facts(owner, name, inner, name in required)


def tool_facts(winnow):
    with connected(winnow, winnow.cwd) as mcp:
        for tool in mcp.ask("tools/list")["result"]["tools"]:
            yield f"tool {tool['name']}"
            yield from schema_facts(f"tool {tool['name']}", tool["inputSchema"])


def route_facts(winnow):
    with serving(winnow, "--asks", "../asks.md") as server:
        for path, methods in server.json("/openapi.json")["paths"].items():
            for method, route in methods.items():
                owner = f"route {method.upper()} {path}"
                yield owner
                for parameter in route.get("parameters", []):
                    yield from argument_facts(owner, parameter["name"], parameter["schema"], parameter["required"])
                if "requestBody" in route:
                    yield from schema_facts(owner, route["requestBody"]["content"]["application/json"]["schema"])
        for path, body in REQUESTS:
            yield from key_facts(path.split("?")[0], server.json(path, body))


def variable_facts():
    """The program can read no variable that is not in this table."""
    for name in re.findall(r"^ +X\(([A-Z_]+)\)", (ROOT / "src/os/env.h").read_text(), re.MULTILINE):
        yield f"variable {name}"


def facts_of(winnow):
    make_project(winnow)
    facts = set(command_facts(winnow))
    facts |= set(reply_facts(winnow, facts)) | set(tool_facts(winnow)) | set(route_facts(winnow))
    return facts | set(variable_facts())


def recorded():
    return set(RECORD.read_text().splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        program = Winnow(Path(home))
        program.binary = Path(sys.argv[1]).resolve()
        RECORD.write_text("".join(f"{fact}\n" for fact in sorted(recorded() | facts_of(program))))
