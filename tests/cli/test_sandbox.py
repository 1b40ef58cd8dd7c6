"""Under the real `codex sandbox`, where the data directory is read-only; and with a data directory inside the tree."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from agents_hosts import QUIET_CODEX, codex_program, codex_provider
from agents_support import ORDERS, UPLOAD, Mcp, connected
from guidance_support import make_skills

MODES = ["workspace-write", "read-only"]
COMMANDS = [
    ["context", "retry upload"],
    ["context", "--diff"],
    ["grep", "next_delay"],
    ["read", "next_delay"],
    ["search", "delay"],
    ["symbol", "next_delay"],
    ["impact", "next_delay"],
    ["neighbors", "next_delay"],
    ["map"],
]
# Enough files that an index is copied, and not built again.
FILES = {f"parts/part{n}.py": f"def part{n}(): pass\n" for n in range(120)} | {"upload.py": UPLOAD}
CALLER = {"later.py": "from upload import next_delay\n\n\ndef wait_longer():\n    return next_delay(9)\n"}


class Sandbox:
    """In workspace-write, the project and TMPDIR can be written. In read-only, nothing can."""

    def __init__(self, repo, mode):
        self.repo = repo
        self.temporary = repo.winnow.home / "temporary"
        self.temporary.mkdir(exist_ok=True)
        self.stand_ins = self.temporary / f"winnow-{os.geteuid()}"
        self.env = repo.winnow.env | {"TMPDIR": str(self.temporary)}
        # The leak checker needs ptrace, which the sandbox forbids.
        self.env["ASAN_OPTIONS"] += ":detect_leaks=0"
        repo.write({"../.codex/config.toml": QUIET_CODEX})
        settings = [f'sandbox_mode="{mode}"', "sandbox_workspace_write.exclude_slash_tmp=true"]
        flags = [word for setting in [*settings, codex_provider("http://unused.invalid")] for word in ("-c", setting)]
        self.prefix = [codex_program(), "sandbox", *flags, "--"]

    def run(self, *command, status=0):
        options = {"cwd": self.repo.root, "env": self.env, "stdin": subprocess.DEVNULL, "timeout": 120}
        done = subprocess.run([*self.prefix, *command], capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    def text(self, *args, **options):
        return self.run(self.repo.winnow.binary, *args, **options)

    def json(self, *args):
        return json.loads(self.text("--json", *args))


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def settled(repo):
    """A file that changed in the last few milliseconds is read again whatever the index says."""
    time.sleep(0.03)
    return repo


def prepare(repo, state):
    settled(repo.write(FILES).commit())
    if state == "empty":
        repo.winnow.data_dir.mkdir()
    elif state != "missing":
        repo.text("index")
    if state.startswith("logged"):
        settled(repo.write({"logged.py": "def only_in_the_log(delay): pass\n"})).text("index")
        (log,) = repo.winnow.data_dir.glob("code/*-wal")
        assert log.stat().st_size
    if state == "logged, without shared memory":
        next(repo.winnow.data_dir.glob("code/*-shm")).unlink()
    if state == "damaged":
        (index,) = repo.winnow.data_dir.glob("code/*.sqlite")
        index.write_bytes(index.read_bytes()[:-16384] + b"damaged!" * 2048)
    (repo.root / "parts/part7.py").unlink()
    settled(repo.write(CALLER))
    if state == "current":
        repo.text("index")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "state", ["current", "stale", "logged", "logged, without shared memory", "damaged", "empty", "missing"]
)
def test_every_code_command_answers_as_it_does_outside(repo, winnow, mode, state):
    prepare(repo, state)
    sandbox = Sandbox(repo, mode)
    before = snapshot(winnow.data_dir)
    for command in COMMANDS:
        assert sandbox.text(*command) == repo.text(*command, "--data-dir", winnow.home / "fresh"), command
    assert "later.py:5" in sandbox.text("impact", "next_delay")
    assert snapshot(winnow.data_dir) == before and winnow.data_dir.exists() == (state != "missing")


@pytest.mark.parametrize(("state", "parsed"), [("current", 0), ("stale", 1), ("logged", 1), ("missing", 121)])
def test_with_nothing_writable_only_what_the_stored_index_lacks_is_parsed(repo, state, parsed):
    prepare(repo, state)
    sandbox = Sandbox(repo, "read-only")
    reply = sandbox.json("index")
    assert (reply["indexed"], reply["in_memory"]) == (parsed, True)
    assert "is not stored" in sandbox.text("index")
    assert "is read-only here" in sandbox.run("sh", "-c", f"{repo.winnow.binary} doctor || true")
    status = sandbox.json("status")
    assert status["read_only"] and [index["problem"] for index in status["repos"]] == [None] * (state != "missing")


@pytest.mark.parametrize("state", ["stale", "missing"])
def test_a_temporary_index_is_private_and_serves_later_calls(repo, state):
    prepare(repo, state)
    sandbox = Sandbox(repo, "workspace-write")
    sandbox.text("index")
    assert sandbox.json("index")["indexed"] == 0
    settled(repo.write({"more.py": "def more(): pass\n"}))
    assert sandbox.json("index")["indexed"] == 1
    assert Sandbox(repo, "read-only").json("index")["indexed"] == 0
    (index,) = sandbox.json("status")["repos"]
    assert Path(index["index_path"]).is_relative_to(sandbox.stand_ins) and index["index_path"] in sandbox.text("status")
    assert sandbox.stand_ins.stat().st_mode & 0o777 == 0o700
    outside = repo.json("status", env={"TMPDIR": str(sandbox.temporary)})
    assert not outside["read_only"] and index["index_path"] not in json.dumps(outside)


@pytest.mark.parametrize("planted", ["symlink", "open to all", "another user's", "in a folder that is not sticky"])
def test_a_temporary_folder_that_is_not_the_users_alone_is_not_used(repo, planted):
    prepare(repo, "stale")
    sandbox = Sandbox(repo, "workspace-write")
    folder = sandbox.temporary / "target" if planted == "symlink" else sandbox.stand_ins
    folder.mkdir(mode=0o700)
    if planted == "symlink":
        sandbox.stand_ins.symlink_to(folder)
    elif planted == "open to all":
        folder.chmod(0o777)
    elif planted == "in a folder that is not sticky":
        sandbox.temporary.chmod(0o777)
    elif os.geteuid() == 0:
        os.chown(folder, 12345, 12345)
    else:
        pytest.skip("only root can give a folder away")
    assert sandbox.json("index")["in_memory"] and "later.py:5" in sandbox.text("impact", "next_delay")
    assert not list(folder.iterdir())


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("state", ["stale", "logged", "missing"])
def test_a_sandboxed_server_follows_edits_while_another_process_rewrites_the_stored_index(repo, winnow, mode, state):
    prepare(repo, state)
    sandbox = Sandbox(repo, mode)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*sandbox.prefix, winnow.binary, "mcp"], cwd=repo.root, env=sandbox.env, **pipes) as process:
        mcp = Mcp(process)
        for turn in range(12):
            repo.write({f"parts/part{turn}.py": f"def turn{turn}(): pass\n"})
            assert f"parts/part{turn}.py:1" in mcp.call("context", query=f"turn{turn}")
            if turn == 10:
                shutil.rmtree(winnow.data_dir)
            if turn % 5 == 0:
                repo.text("index")
            assert "later.py:5" in mcp.call("impact", target="next_delay")
        process.stdin.close()
        assert process.wait(60) == 0


def test_a_sidecar_that_is_made_in_a_sandbox_can_be_read_by_the_next_command(repo):
    sandbox = Sandbox(repo.write({"orders.json": ORDERS}), "workspace-write")
    (result,) = sandbox.json("select", "orders.json", "--verify-report")["results"]
    assert result["selected"] and Path(result["read_path"]).is_relative_to(sandbox.stand_ins)
    assert json.loads(sandbox.text("restore", result["read_path"])) == json.loads(ORDERS)


def test_with_nothing_writable_select_gives_a_stored_sidecar_or_else_the_source(repo):
    sandbox = Sandbox(repo.write({"orders.json": ORDERS}), "read-only")
    (result,) = sandbox.json("select", "orders.json")["results"]
    assert result["read_path"] == result["source"] and "Read-only file system" in result["error"]
    (stored,) = repo.json("select", "orders.json")["results"]
    assert stored["selected"] and sandbox.json("select", "orders.json")["results"] == [stored]


def test_eval_needs_a_temporary_folder(repo):
    repo.write(FILES).commit().write({"upload.py": UPLOAD + "\n"}).git("commit", "-qam", "Retry an upload")
    assert Sandbox(repo, "workspace-write").json("eval")["top_1"] == 1
    assert "past commits need a folder" in Sandbox(repo, "read-only").text("eval", status=1)


def test_data_that_could_not_be_hidden_from_git_is_not_written_into_the_tree(repo):
    sandbox = Sandbox(repo.write(FILES).commit(), "workspace-write")
    assert "upload.py" in sandbox.text("symbol", "next_delay", "--data-dir", ".")
    assert repo.git("status", "--porcelain") == b""


def store_everything(repo, data_dir):
    repo.winnow.env["WINNOW_DATA_DIR"] = str(data_dir)
    repo.text("index")
    with connected(repo.winnow, repo.root) as mcp:
        mcp.call("context_selector", repo_root=".", cwd=".", model="gpt-5.4", paths=["orders.json"])
    make_skills(repo.winnow, {"paint": "Paints walls"})
    repo.winnow.run("bench", "Paint")
    stored = {"code", "roots", "sidecars", "selections", "reports", "runs", "savings.jsonl"}
    assert stored <= {path.name for path in data_dir.iterdir()}


@pytest.mark.parametrize("in_git", [True, False], ids=["git", "no git"])
@pytest.mark.parametrize("place", [".winnow", "empty", "ke[p]t", "."])
def test_a_data_directory_inside_the_tree_hides_its_own_files_and_no_others(repo, place, in_git):
    own = {"orders.json": ORDERS, ".gitignore": "*.log\n", "code/a.txt": "marker\n", "ke[p]t/b.txt": "marker\n"}
    repo.write(own)
    (repo.root / "empty").mkdir()
    if in_git:
        repo.commit()
    store_everything(repo, repo.root / place)
    later = {os.path.normpath(f"{place}/{name}"): "marker\n" for name in ["notes.txt", "reports/q3.json", "runs/1.txt"]}
    repo.write(later)
    assert repo.paths("marker") == {"code/a.txt", "ke[p]t/b.txt", *later}
    status = repo.status()
    assert (status["files"], status["skipped"]) == (len(own) + len(later), {})
    if in_git:
        assert sorted(repo.git("status", "--porcelain", "-uall").decode().splitlines()) == sorted(
            f"?? {name}" for name in later
        )
        assert {file["path"] for file in repo.json("context", "--diff")["files"]} == set(later)
