"""The real Gemini CLI, Copilot CLI and OpenCode after `winnow install`, and the real Claude Code with the plugin."""

import json
import os
import shutil
import subprocess

import pytest
from agents_hosts import QUIET_CLAUDE, claude_program, run_claude, run_host
from agents_more_hosts import QUIET_GEMINI, run_copilot, run_gemini, run_opencode
from agents_support import ORDERS, ROOT, UPLOAD, sidecar_of
from guidance_support import write

SKILL = "Search and read code in fewer tokens than rg, sed and cat"
PACK = "return transmit(blob, delay)"
# Each host cuts the first, though its view fits. No view of the second fits.
LONG = json.dumps([{"identifier": n, "status": "shipped" if n % 3 else "open"} for n in range(1100)], indent=2)
HUGE = json.dumps([{"key": f"{n * 7919 % 10007:x}" * 5, "n": n * n} for n in range(4000)], indent=2)
FILES = ["orders.json", "long.json", "huge.json"]

both_scopes = pytest.mark.parametrize("scope", [[], ["--project"]], ids=["user", "project"])


@pytest.fixture(autouse=True)
def _files(winnow, repo):
    repo.write({"upload.py": UPLOAD} | dict(zip(FILES, [ORDERS, LONG, HUGE], strict=True))).commit()
    (winnow.home / "tmp").mkdir()
    winnow.env["TMPDIR"] = str(winnow.home / "tmp")


def times_listed(requests):
    return json.dumps(requests[-1]).count(SKILL)


def check_reads(winnow, repo, reads):
    """`reads` has what the model got for each of FILES."""
    short, long, huge = reads
    assert sidecar_of(winnow, repo.root / "orders.json") in short and '"customer"' not in short
    assert sidecar_of(winnow, repo.root / "long.json") in long
    assert "winnow query" in huge and "lossless]" not in huge


@both_scopes
def test_gemini_calls_context_lists_the_skill_and_reads_the_sidecar(winnow, repo, scope):
    if int(subprocess.check_output(["node", "-p", "parseInt(process.versions.node)"])) < 20:
        pytest.skip("Gemini CLI needs Node 20, and Debian 12 has 18")
    write(winnow.home, {".gemini/settings.json": json.dumps(QUIET_GEMINI)})
    repo.text("install", "gemini", *scope)
    assert "until you trust this folder" in repo.text("doctor", "gemini", status=3)
    write(winnow.home, {".gemini/trustedFolders.json": json.dumps({str(repo.root): "TRUST_FOLDER"})})
    repo.text("doctor", "gemini")
    calls = [
        ("mcp_winnow_context", {"query": "retry upload"}),
        ("read_file", {"file_path": "orders.json", "start_line": 1, "end_line": 400}),
        *[("read_file", {"file_path": name}) for name in FILES],
    ]
    (pack, exact, *reads), requests = run_gemini(winnow, repo.root, calls, "--allowed-tools", "mcp_winnow_context")
    assert PACK in pack and times_listed(requests) == 1 and '"customer": "name-7"' in exact
    check_reads(winnow, repo, reads)
    assert reads[0].startswith("[winnow/") and winnow.json("gain")["total"]["reads"] == 2


@pytest.fixture(scope="session")
def copilot_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copilot")
    yield folder
    shutil.rmtree(folder)


@both_scopes
def test_copilot_calls_context_lists_the_skill_once_and_reads_the_sidecar(winnow, repo, scope, copilot_cache):
    repo.text("install", "claude")
    repo.text("install", "copilot", *scope)
    assert ("until you trust" in repo.text("doctor", "copilot", status=3 if scope else 0)) == bool(scope)
    write(winnow.home, {".copilot/config.json": json.dumps({"trustedFolders": [str(repo.root)]})})
    repo.text("doctor", "copilot")
    calls = [
        ("winnow-context", {"query": "retry upload"}),
        ("view", {"path": str(repo.root / "orders.json"), "view_range": [1, 300]}),
        *[("view", {"path": str(repo.root / name)}) for name in FILES],
        *[("bash", {"command": f"cat {name}", "description": "Read"}) for name in FILES],
    ]
    (pack, exact, *reads), requests = run_copilot(winnow, repo.root, calls, "--allow-all-tools", cache=copilot_cache)
    assert PACK in pack and times_listed(requests) == 1 and '"customer": "name-7"' in exact
    check_reads(winnow, repo, reads[:3])
    check_reads(winnow, repo, reads[3:])
    assert reads[3].endswith("completed with exit code 0>") and winnow.json("gain")["total"]["reads"] == 2


def test_opencode_calls_context_lists_the_skill_once_reads_the_sidecar_and_keeps_a_deny_rule(winnow, repo):
    repo.write({"secret.json": ORDERS}).text("install", "claude")
    repo.text("install", "opencode")
    calls = [
        ("winnow_context", {"query": "retry upload"}),
        ("read", {"filePath": "orders.json", "offset": 1, "limit": 400}),
        ("read", {"filePath": "secret.json"}),
        *[("read", {"filePath": str(repo.root / name)}) for name in FILES],
        *[("bash", {"command": f"cat {name}", "description": "Read"}) for name in FILES],
    ]
    rules = {"read": {"*secret.json": "deny"}}
    (pack, exact, denied, *reads), requests = run_opencode(winnow, repo.root, calls, permission=rules)
    assert PACK in pack and times_listed(requests) == 1 and '"customer": "name-7"' in exact and "name-" not in denied
    check_reads(winnow, repo, reads[:3])
    check_reads(winnow, repo, reads[3:])
    assert reads[0].startswith("<path>") and reads[0].endswith("</content>")
    assert winnow.json("gain")["total"]["reads"] >= 2
    assert {part["state"] for part in repo.json("uninstall", "opencode")["parts"]} == {"removed"}
    assert not list(winnow.home.rglob("opencode.json"))


def test_the_plugin_installs_from_a_folder_answers_and_is_not_wired_twice(winnow, repo, tmp_path):
    market = shutil.copytree(ROOT / "integrations/claude-plugin", tmp_path / "market")
    for words in (["marketplace", "add", market], ["install", "winnow@winnow"]):
        run_host(winnow, repo.root, [claude_program(), "plugin", *words], QUIET_CLAUDE)
    (tmp_path / "bin").mkdir()
    others = [folder for folder in os.get_exec_path() if not shutil.which("winnow", path=folder)]
    winnow.env["PATH"] = os.pathsep.join([str(tmp_path / "bin"), *others])
    calls = [
        ("mcp__plugin_winnow_winnow__context", {"query": "retry upload"}),
        ("Read", {"file_path": str(repo.root / "orders.json")}),
        ("mcp__plugin_winnow_winnow__preview", {"path": "orders.json"}),
    ]
    rules = ["--allowedTools", "mcp__plugin_winnow_winnow", "--disallowedTools", "mcp__plugin_winnow_winnow__preview"]

    assert "cannot start winnow, which is not in PATH" in repo.text("doctor", "claude", status=3)
    (pack, read), _ = run_claude(winnow, repo.root, calls[:2], *rules)
    assert PACK not in pack and '"customer": "name-7"' in read

    (tmp_path / "bin/winnow").symlink_to(winnow.binary)
    # Claude Code remembers for a while that the server failed.
    (winnow.home / ".claude/mcp-needs-auth-cache.json").unlink()
    for scope in ([], ["--project"]):
        assert [part["state"] for part in repo.json("install", "claude", *scope)["parts"]] == ["unchanged"] * 3
    assert [part["detail"] for part in repo.json("doctor", "claude")["parts"]] == ["the plugin brings it"] * 3
    (pack, read, denied), requests = run_claude(winnow, repo.root, calls, *rules)
    assert PACK in pack and times_listed(requests) == 1 and "[winnow/" in read and "customer" not in denied
