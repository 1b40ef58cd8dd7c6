"""The real Claude Code and Codex, after `winnow install`."""

import json
import re

import pytest
from agents_hosts import QUIET_CODEX, approve_codex_hooks, run_claude, run_codex
from agents_support import ORDERS, UPLOAD, sidecar_of

SKILL = "Search and read code in fewer tokens than rg, sed and cat"


@pytest.fixture(autouse=True)
def _files(repo):
    repo.write({"upload.py": UPLOAD, "orders.json": ORDERS, "secret.json": ORDERS}).commit()


def without_line_numbers(text):
    return re.sub(r"(?m)^ *\d+[\t→]", "", text)


@pytest.mark.parametrize("scope", [[], ["--project"]], ids=["user", "project"])
def test_claude_code_calls_context_reads_the_sidecar_edits_the_file_and_keeps_a_deny_rule(winnow, repo, scope):
    (winnow.home / ".claude").mkdir()
    (winnow.home / ".claude/settings.json").write_text('{"permissions": {"deny": ["Read(./secret.json)"]}}')
    repo.text("install", "claude", *scope)
    orders = str(repo.root / "orders.json")
    sidecar = sidecar_of(winnow, orders)
    calls = [
        ("mcp__winnow__context", {"query": "retry upload"}),
        ("Bash", {"command": "cat orders.json"}),
        ("Read", {"file_path": orders}),
        ("Read", {"file_path": orders, "offset": 1, "limit": 2000}),
        ("Edit", {"file_path": orders, "old_string": '"name-7"', "new_string": '"edited"'}),
        ("Read", {"file_path": str(repo.root / "secret.json")}),
        ("Bash", {"command": "cat secret.json"}),
    ]
    results, requests = run_claude(winnow, repo.root, calls, "--allowedTools", "mcp__winnow,Edit")
    pack, printed, read, exact, _, *denied = results
    assert "return transmit(blob, delay)" in pack and SKILL in json.dumps(requests)
    assert sidecar in printed and sidecar in without_line_numbers(read) and '"customer": "name-7"' in exact
    assert json.loads((repo.root / "orders.json").read_text())[7]["customer"] == "edited"
    assert len(denied) == 2 and all("denied" in text and "name-" not in text for text in denied), denied
    assert read.startswith("1\t[winnow/") and winnow.json("gain")["total"]["reads"] == 2


def test_claude_code_edits_straight_after_a_swapped_read_and_shows_a_long_line_whole(winnow, repo):
    nested = {f"k{n}": {f"a{n}": [n, {f"b{n}": f"value-{n}"}]} for n in range(400)}
    repo.write({"nested.json": json.dumps(nested, indent=1)})
    path = str(repo.root / "nested.json")
    winnow.env["CONTEXT_OPTIMIZER_CANDIDATE_TIER"] = "safe"
    repo.text("install", "claude")
    calls = [("Read", {"file_path": path}), ("Edit", {"file_path": path, "old_string": "value-399", "new_string": "z"})]
    (read, _), _ = run_claude(winnow, repo.root, calls, "--allowedTools", "Edit")
    assert json.dumps(nested, separators=(",", ":")) in read
    assert '"z"' in (repo.root / "nested.json").read_text()


@pytest.mark.parametrize("scope", [[], ["--project"]], ids=["user", "project"])
def test_codex_calls_context_and_reads_the_sidecar_once_the_hook_is_approved(winnow, repo, scope):
    (winnow.home / ".codex").mkdir()
    (winnow.home / ".codex/config.toml").write_text(QUIET_CODEX)
    repo.text("install", "codex", *scope)
    assert ("trust this project" in repo.text("doctor", "codex", status=3)) == bool(scope)
    with (winnow.home / ".codex/config.toml").open("a") as config:
        config.write(f'[projects."{repo.root}"]\ntrust_level = "trusted"\n')
    assert "approve" in repo.text("doctor", "codex", status=3)
    approve_codex_hooks(winnow, repo.root)
    repo.text("doctor", "codex")
    repo.write({"many.json": json.dumps([{"key": n * 7919 % 10007, "n": n} for n in range(1000)], indent=1)})
    calls = [
        ({"namespace": "mcp__winnow", "name": "context"}, {"query": "retry upload"}),
        ({"name": "exec_command"}, {"cmd": "cat orders.json"}),
        ({"name": "exec_command"}, {"cmd": "cat many.json"}),
    ]
    (pack, printed, near_the_limit), requests = run_codex(winnow, repo.root, calls)
    assert "return transmit(blob, delay)" in pack and "winnow/SKILL.md" in json.dumps(requests)
    assert sidecar_of(winnow, repo.root / "orders.json") in printed and '"customer"' not in printed
    large = sidecar_of(winnow, repo.root / "many.json")
    assert 8000 < len(large) < 9500 and large in near_the_limit


def ready_codex(winnow, repo, *scope, model="gpt-5.5"):
    trust = f'[projects."{repo.root}"]\ntrust_level = "trusted"\n'
    (winnow.home / ".codex").mkdir()
    (winnow.home / ".codex/config.toml").write_text(QUIET_CODEX.replace("gpt-5.5", model) + trust)
    repo.text("install", "codex", *scope)
    approve_codex_hooks(winnow, repo.root)


def test_a_codex_script_gets_the_real_file_and_no_saving_is_claimed(winnow, repo):
    ready_codex(winnow, repo, model="gpt-6-sol")
    script = """
        text(JSON.parse((await tools.exec_command({cmd: "cat orders.json"})).output)[7].customer);
        text(await tools.mcp__winnow__symbol({name: "next_delay"}));
    """
    (output,), _ = run_codex(winnow, repo.root, [({"name": "exec"}, script)])
    assert output.startswith("Script completed") and "\nname-7\n" in output and "upload.py:7-8" in output
    assert winnow.json("gain")["total"]["reads"] == 0


def in_use(winnow, host, cwd):
    """Whether the server and the hook work in the host, which `doctor` must foresee."""
    if host == "claude":
        calls = [("mcp__winnow__symbol", {"name": "next_delay"}), ("Bash", {"command": "cat orders.json"})]
        (found, shown), _ = run_claude(winnow, cwd, calls, "--allowedTools", "mcp__winnow")
    else:
        symbol = ({"namespace": "mcp__winnow", "name": "symbol"}, {"name": "next_delay"})
        (found, shown), _ = run_codex(winnow, cwd, [symbol, ({"name": "exec_command"}, {"cmd": "cat orders.json"})])
    working = ["upload.py:7-8" in found, "[winnow/" in shown]
    parts = winnow.json("doctor", host, cwd=cwd, status=0 if all(working) else 3)["parts"]
    assert [part["state"] for part in parts[:2]] == ["wired" if works else "blocked" for works in working]
    return working


def prepend(path, text):
    path.write_text(text + path.read_text())


@pytest.mark.parametrize(("start", "works"), [("// Ours\n", False), ("\ufeff", True)], ids=["comment", "BOM"])
def test_doctor_knows_which_json_claude_code_reads(winnow, repo, start, works):
    repo.text("install", "claude", "--project")
    prepend(repo.root / ".mcp.json", start)
    prepend(repo.root / ".claude/settings.json", start)
    assert in_use(winnow, "claude", repo.root) == [works, works]


@pytest.mark.parametrize("start", ["// Ours\n", "\ufeff"], ids=["comment", "BOM"])
def test_doctor_knows_which_json_codex_reads(winnow, repo, start):
    ready_codex(winnow, repo)
    prepend(winnow.home / ".codex/hooks.json", start)
    assert in_use(winnow, "codex", repo.root) == [True, False]


@pytest.mark.parametrize("scope", [[], ["--project"]], ids=["user", "project"])
def test_doctor_knows_claude_codes_switches_also_in_a_worktree(winnow, repo, scope):
    repo.write({".claude/settings.json": '{"disableAllHooks": true}'}).text("install", "claude", *scope)
    repo.write({".claude/settings.local.json": '{"disableAllHooks": false}'}).commit()
    state = winnow.home / ".claude.json"
    switch = {"projects": {str(repo.root): {"disabledMcpServers": ["winnow"]}}}
    state.write_text(json.dumps(json.loads(state.read_text() if state.exists() else "{}") | switch))
    repo.git("worktree", "add", "-q", winnow.home / "linked")
    assert in_use(winnow, "claude", winnow.home / "linked") == [False, True]


def test_doctor_knows_that_a_worktree_has_the_codex_trust_and_hooks_of_its_main_checkout(winnow, repo):
    ready_codex(winnow, repo, "--project")
    repo.commit().git("worktree", "add", "-q", winnow.home / "linked")
    assert in_use(winnow, "codex", winnow.home / "linked") == [True, True]
    (repo.root / ".codex/hooks.json").unlink()
    assert in_use(winnow, "codex", winnow.home / "linked") == [True, False]


def test_codex_passes_the_users_data_directory_on_to_the_server(winnow, repo):
    ready_codex(winnow, repo)
    run_codex(winnow, repo.root, [({"namespace": "mcp__winnow", "name": "symbol"}, {"name": "next_delay"})])
    assert list(winnow.data_dir.glob("code/*.sqlite")) and not (winnow.home / ".local/share/winnow").exists()
