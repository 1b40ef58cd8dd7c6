"""Which reads and results the real Claude Code and Codex let the hook swap, and what `gain` then claims.

The same calls are made with no hook, with the usual one, and with --tool-results.
"""

import json
import re
import sys

import pytest
from agents_hosts import QUIET_CODEX, approve_codex_hooks, run_claude, run_codex
from agents_support import ORDERS, ROOT, ROWS, sidecar_of

SERVER = [sys.executable, str(ROOT / "tests/cli/json_server.py")]
# For `jq .` alone, on a machine that may not have it.
JQ = f'#!/bin/sh\nexec {sys.executable} -m json.tool --indent 2 "$2"\n'


def rows(count, indent=2):
    return json.dumps([{"identifier": n, "customer_name": f"c{n * 7919 % 997}"} for n in range(count)], indent=indent)


@pytest.fixture(autouse=True)
def _files(winnow, repo):
    files = {"data/orders.json": ORDERS, "dense.json": json.dumps(ROWS), "object.json": json.dumps({"rows": ROWS})}
    files |= {"cut.json": rows(800), "paged.json": rows(2500), "huge.json": rows(20000), "secret.json": rows(20000)}
    repo.write(files | {"bin/jq": JQ}).commit()
    (repo.root / "bin/jq").chmod(0o755)


def without_reminders(text):
    return re.sub(r"(?s)\s*<system-reminder>\s*<total_tokens>.*?</system-reminder>", "", text)


def is_view(text):
    return " view, lossless." in text


def check_gain(winnow, encoding, before, after):
    """The claim is close to, and no more than, the difference in what the host sent as the calls' results."""
    spared = sum(len(encoding.encode(old)) - len(encoding.encode(new)) for old, new in zip(before, after, strict=True))
    gain = winnow.json("gain")
    assert 0.8 * spared < gain["total"]["saved_tokens"] <= spared and gain["added"]["reads"] > 0
    (winnow.data_dir / "savings.jsonl").unlink()


def test_claude_code(winnow, repo, tiktoken_encoding):
    (winnow.home / ".claude").mkdir()
    (winnow.home / ".claude/settings.json").write_text('{"permissions": {"deny": ["Read(./secret.json)"]}}')
    (winnow.home / ".claude.json").write_text(
        json.dumps({"mcpServers": {"api": {"command": SERVER[0], "args": SERVER[1:]}}})
    )
    winnow.env["PATH"] = f"{repo.root}/bin:{winnow.env['PATH']}"
    calls = {name: ("Read", {"file_path": f"{repo.root}/{name}.json"}) for name in ("paged", "huge", "secret")}
    commands = ["cat data/orders.json 2>/dev/null", "jq . dense.json", "cat cut.json", "cat huge.json"]
    commands += ["cat dense.json | tee copy.json", "cat cut.json | cat", "cd data && cat orders.json"]
    calls |= {command: ("Bash", {"command": command}) for command in commands}
    calls |= {name: ("mcp__api__fetch", {"path": f"{repo.root}/{name}.json"}) for name in ("dense", "object")}

    def run():
        results, requests = run_claude(winnow, repo.root, list(calls.values()), "--allowedTools", "Bash,mcp__api")
        return dict(zip(calls, map(without_reminders, results), strict=True)), json.dumps(requests[-1])

    plain, _ = run()
    repo.text("install", "claude")
    usual, request = run()
    reads = {"paged", *commands[:3], commands[-1]}
    assert {name for name in calls if is_view(usual[name])} == reads
    assert sidecar_of(winnow, repo.root / "cut.json") in usual["cat cut.json"] and "2499" in usual["paged"]
    assert request.count(" preview of huge.json") == 2 and "preview of secret" not in request
    assert '"identifier": 9,' in usual["cat huge.json"]
    check_gain(winnow, tiktoken_encoding("o200k_base"), plain.values(), usual.values())

    repo.text("install", "claude", "--tool-results")
    asked, _ = run()
    assert {name for name in calls if is_view(asked[name])} == reads | {"dense", "object", *commands[4:6]}
    assert asked["dense"].startswith("Fetched.") and (repo.root / "copy.json").read_text() == json.dumps(ROWS)
    check_gain(winnow, tiktoken_encoding("o200k_base"), plain.values(), asked.values())


def test_codex(winnow, repo, tiktoken_encoding):
    config = winnow.home / ".codex/config.toml"
    config.parent.mkdir()
    settings = QUIET_CODEX + f'[mcp_servers.api]\ncommand = "{SERVER[0]}"\nargs = ["{SERVER[1]}"]\n'
    config.write_text(settings)
    winnow.env["PATH"] = f"{repo.root}/bin:{winnow.env['PATH']}"
    commands = ["cd data && cat orders.json", "cat data/orders.json 2>/dev/null", "jq . dense.json", "cat cut.json"]
    commands += ["cat huge.json", "cat dense.json | tee copy.json"]
    calls = {command: ({"name": "exec_command"}, {"cmd": command, "login": False}) for command in commands}
    fetch = {"namespace": "mcp__api", "name": "fetch"}
    calls |= {name: (fetch, {"path": f"{repo.root}/{name}.json"}) for name in ("dense", "object", "cut")}

    def run():
        results, requests = run_codex(winnow, repo.root, list(calls.values()))
        return dict(zip(calls, results, strict=True)), json.dumps(requests[-1])

    def install(*flags):
        config.write_text(settings)
        repo.text("install", "codex", *flags)
        approve_codex_hooks(winnow, repo.root)

    plain, _ = run()
    install()
    usual, request = run()
    assert {name for name in calls if is_view(usual[name])} == set(commands[:4])
    assert (
        "tokens truncated" in plain["cat cut.json"]
        and sidecar_of(winnow, repo.root / "cut.json") in usual["cat cut.json"]
    )
    assert " preview of huge.json" in request and '"identifier": 19999,' in usual["cat huge.json"]
    check_gain(winnow, tiktoken_encoding("o200k_base"), plain.values(), usual.values())

    install("--tool-results")
    asked, _ = run()
    assert {name for name in calls if not is_view(asked[name])} == {"cat huge.json"}
    assert asked["dense"].startswith("Fetched.") and (repo.root / "copy.json").read_text() == json.dumps(ROWS)
    check_gain(winnow, tiktoken_encoding("o200k_base"), plain.values(), asked.values())
