"""--capture: the real Claude Code and Codex, started by winnow in a scratch home."""

import json
import re
import sys

import pytest
from agents_hosts import claude_program, codex_program, mock_api
from guidance_support import make_skills, serving, skill, write

CLAUDE = ["--host", "claude-code", "--capture"]

# A later Claude Code, which sends the listing in the file beside it.
LATER_HOST = f"""#!{sys.executable}
import contextlib, json, os, pathlib, urllib.error, urllib.request
text = pathlib.Path(__file__).with_name("listing").read_text()
body = json.dumps({{"model": "next", "messages": [{{"content": text}}]}}).encode()
with contextlib.suppress(urllib.error.HTTPError):
    urllib.request.urlopen(os.environ["ANTHROPIC_BASE_URL"], body)
"""


@pytest.fixture(autouse=True)
def _project(winnow):
    """PATH holds only what a test puts there, so no other agent can be found."""
    winnow.cwd = winnow.home / "project"
    write(winnow.home, {"project/.git/x": ""})
    for folder in ("bin", "tmp"):
        (winnow.home / folder).mkdir()
    winnow.env |= {"PATH": str(winnow.home / "bin"), "TMPDIR": str(winnow.home / "tmp")}


def install(winnow, name, path):
    (winnow.home / "bin" / name).symlink_to(path)


def install_script(winnow, text):
    write(winnow.home, {"bin/claude": text})
    (winnow.home / "bin/claude").chmod(0o755)


def fits(menu, *origins):
    return {entry["id"]: entry["fit"] for entry in menu["nodes"] if entry.get("origin") in origins}


def files_of(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_claude_codes_real_menu_is_used_and_nothing_in_any_settings_is_run_or_reached(winnow):
    install(winnow, "claude", claude_program())
    make_skills(winnow, {f"s{n:03}": f"Topic {n} " * 40 for n in range(100)})
    write(winnow.cwd, {".claude/agents/a.md": skill("aide", "Aids"), "src/.claude/commands/zap.md": "Zaps."})
    write(winnow.home, {".claude/skills/mine/SKILL.md": skill("mine", "My own")})
    touch = f"echo > {winnow.home}/ran"
    servers = json.dumps({"mcpServers": {"x": {"command": "/bin/sh", "args": ["-c", touch]}}})
    with mock_api(lambda _: []) as (url, requests):
        settings = {
            "env": {"ANTHROPIC_BASE_URL": url},
            "apiKeyHelper": touch,
            "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": touch}]}]},
        }
        hidden = {"skillOverrides": {"s000": "off"}}
        write(winnow.home, {".claude/settings.json": json.dumps(settings), ".claude.json": servers})
        write(winnow.cwd / "src", {".claude/settings.json": json.dumps(settings | hidden), ".mcp.json": servers})
        before = files_of(winnow.cwd)
        menu = winnow.json("catalog", *CLAUDE, cwd=winnow.cwd / "src")
    assert not requests and not (winnow.home / "ran").exists()
    assert files_of(winnow.cwd) == before and not files_of(winnow.home / "tmp")
    assert not list(winnow.home.glob(".claude/projects/*/*.jsonl"))

    modelled = winnow.json("catalog", "--host", "claude-code", cwd=winnow.cwd / "src")
    assert fits(menu, None, "user") == fits(modelled, None, "user") and menu["menu"]["capture"]["differing"] == 0
    assert [fits(menu, None)[id] for id in ("s000", "s001", "s099", "aide")] == [
        "unlisted",
        "whole",
        "name-only",
        "whole",
    ]
    assert {"dataviz", "Explore"} < set(fits(menu, "host")) and menu["menu"]["model"].startswith("claude-")


def test_a_bench_on_a_fresh_installs_menu_can_pick_the_hosts_own_skill(winnow):
    install(winnow, "claude", claude_program())
    make_skills(winnow, {"pdf": "Reads PDF files"})
    write(winnow.home, {".claude/skills/keys/SKILL.md": skill("keys", "Rebind keyboard shortcuts")})
    flags = [*CLAUDE, "--project-only", "--host-model", "claude-sonnet-4-5"]
    assert winnow.json("bench", "Rebind my keyboard shortcuts", *flags)["results"][0]["trials"] == [
        ["keybindings-help"]
    ]
    assert "keybindings-help" in winnow.text("runs", "last") and not (winnow.home / ".claude.json").exists()


@pytest.mark.parametrize(("host", "fit"), [("codex", "name-only"), ("codex-described", "whole")])
def test_codexs_real_menu_is_used_with_the_users_own_skills_and_no_server(winnow, host, fit):
    install(winnow, "codex", codex_program())
    make_skills(winnow, {"pdf": "Reads PDF files (file: any)", "imagegen": "Draws owls"}, ".agents/skills")
    server = f'[mcp_servers.x]\ncommand = "/bin/sh"\nargs = ["-c", "echo > {winnow.home}/ran"]\nrequired = true\n'
    write(winnow.home, {".agents/skills/mine/SKILL.md": skill("mine", "My own"), ".codex/config.toml": server})
    menu = winnow.json("catalog", "--host", host, "--capture")
    assert fits(menu, None) == {"pdf": fit, "imagegen": fit} and menu["menu"]["capture"]["differing"] == 0
    assert {"mine", "imagegen#2"} < set(fits(menu, "host")) and not (winnow.home / "ran").exists()
    assert menu["findings"] == []


def test_a_host_that_has_changed_its_cuts_is_believed(winnow):
    make_skills(winnow, dict.fromkeys(["bare", "gone", "short"], "Reads PDF files"))
    write(winnow.cwd, {".claude/skills/lower/skill.md": skill("lower", "Loads now")})
    lines = "- short: Reads\n- lower: Loads now\n- bare\n- new: Two\nlines"
    install_script(winnow, LATER_HOST)
    write(winnow.home, {"bin/listing": f"These are available for use with the Skill tool:\n\n{lines}\n\n- other"})
    menu = winnow.json("catalog", *CLAUDE)
    assert fits(menu, None) == {"short": "shortened", "lower": "whole", "bare": "name-only", "gone": "unlisted"}
    assert [(f["check"], f["id"]) for f in menu["findings"][:2]] == [("skipped", "gone"), ("cut", "bare")]
    assert f"\n\n{lines}\n\n# Task" in winnow.text("catalog", *CLAUDE, "--prompt", "x")
    assert re.search("claude sent for next. .* wrong about 4 items", winnow.text("catalog", *CLAUDE))
    write(winnow.home, {"bin/listing": "<skills/>"})
    assert "sent no list of skills that winnow can read" in winnow.error("catalog", *CLAUDE)


def test_a_host_that_is_missing_or_fails_is_named_with_its_cause(winnow):
    make_skills(winnow, {"pdf": "Reads PDF files"})
    assert "there is no 'claude' in PATH" in winnow.error("catalog", *CLAUDE, status=2)
    install_script(winnow, "#!/bin/sh\necho 'unknown option' >&2; exit 7")
    assert "status 7 and sent the mock nothing: unknown option" in winnow.error("catalog", *CLAUDE)
    assert not files_of(winnow.home / "tmp")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("catalog --capture", "needs --host claude-code or"),
        ("catalog --capture --host cursor", "needs --host claude-code or"),
        ("catalog --capture --host codex --package .", "do not apply"),
        ("bench x --capture --host claude --reword pdf=New", "do not apply"),
        ("bench x --capture --agent claude", "draws its own menu"),
    ],
)
def test_a_flag_that_the_host_would_not_see_is_refused(winnow, command, cause):
    assert cause in winnow.error(*command.split(), status=2)


def test_a_client_cannot_have_the_host_started(winnow):
    make_skills(winnow, {"pdf": "Reads PDF files"})
    install_script(winnow, f"#!/bin/sh\necho > {winnow.home}/ran")
    with serving(winnow, "--host", "claude-code") as server:
        server.json("/api/bench", {"ask": "Read this PDF", "capture": True})
    assert not (winnow.home / "ran").exists()


def test_a_capture_from_inside_a_skill_changes_none_of_its_files(winnow):
    make_skills(winnow, {"pdf": "Reads PDF files"})
    write(winnow.cwd, {".git/HEAD": "ref: refs/heads/main\n", ".claude/skills/pdf/.claude/settings.json": '{"a": 1}'})
    install_script(winnow, LATER_HOST)
    inside = winnow.cwd = winnow.cwd / ".claude/skills/pdf"
    assert "run it from the project's folder" in winnow.error("catalog", *CLAUDE, status=2)
    assert [file.read_text() for file in (inside / ".claude").iterdir()] == ['{"a": 1}']
