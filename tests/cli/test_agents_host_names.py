"""Every command takes each name of a host, and replies in its own spelling."""

import json

import pytest
from agents_support import ORDERS, UNHURRIED
from guidance_support import make_skills, serving, write

both_names = pytest.mark.parametrize("name", ["claude", "claude-code"])


@both_names
def test_install_and_doctor_take_either_name(winnow, name):
    assert {part["host"] for part in winnow.json("install", name)["parts"]} == {"claude"}
    assert 'hook claude"' in (winnow.home / ".claude/settings.json").read_text()
    assert [(part["host"], part["state"]) for part in winnow.json("doctor", name)["parts"]] == [("claude", "wired")] * 3


def test_a_hook_that_the_user_wrote_with_the_other_name_is_not_doubled(winnow):
    hooks = {"PostToolUse": [{"matcher": "Read", "hooks": [{"type": "command", "command": "winnow hook claude-code"}]}]}
    write(winnow.home, {".claude/settings.json": json.dumps({"hooks": hooks})})
    winnow.text("install", "claude")
    assert json.loads((winnow.home / ".claude/settings.json").read_text()) == {"hooks": hooks}


@both_names
def test_the_hook_takes_either_name(winnow, name):
    write(winnow.home, {"orders.json": ORDERS})
    event = {
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "cwd": str(winnow.home),
        "tool_input": {"command": "cat orders.json"},
        "tool_response": {"stdout": ORDERS},
    }
    assert "updatedToolOutput" in winnow.text("hook", name, stdin=json.dumps(event), env=UNHURRIED)
    assert json.loads((winnow.data_dir / "savings.jsonl").read_text())["adapter"] == "claude-hook"


@both_names
def test_catalog_bench_and_serve_take_either_name(winnow, name):
    make_skills(winnow, {"pdf": "Reads PDF files"})
    write(winnow.cwd, {"asks.md": "## Ask 1 — a\nRead this PDF\nexpect: pdf\n"})
    assert winnow.json("catalog", "--host", name)["menu"]["host"] == "claude-code"
    assert "(claude-code menu)" in winnow.text("bench", "--asks", "asks.md", "--host", name)
    with serving(winnow, "--host", name) as server:
        assert (
            server.json("/api/menu")["menu"]["host"]
            == server.json(f"/api/menu?host={name}")["menu"]["host"]
            == "claude-code"
        )


@pytest.mark.parametrize(("name", "asks"), [("claude", 1), ("claude-code", 1), ("codex", 0), ("codex-described", 0)])
def test_replay_takes_either_name(winnow, name, asks):
    line = {"type": "user", "sessionId": "s", "cwd": str(winnow.cwd), "message": {"role": "user", "content": "Hello"}}
    write(winnow.home, {".claude/projects/p/s.jsonl": json.dumps(line) + "\n"})
    assert winnow.text("replay", "--host", name).startswith(f"{asks} ask")
