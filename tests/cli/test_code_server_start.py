"""A server indexes its project as it starts, and its calls share what it opens."""

import contextlib
import os
import shutil
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from agents_support import connected
from borrow_support import MUST, lending, needs_channel, until
from code_repo import Repo
from conftest import WATCHES

MODULES = {f"m{n}.py": "".join(f"def f{n}_{k}(a{k}): return b{n * k}\n" for k in range(400)) for n in range(200)}
sees_processes = pytest.mark.skipif(not WATCHES, reason="it looks into /proc")


def stored_files(winnow):
    return sum(repo["files"] for repo in winnow.json("status")["repos"])


def workers_of(server):
    try:
        tasks = Path(f"/proc/{server.process.pid}/task").glob("*/children")
        children = [int(pid) for task in tasks for pid in task.read_text().split()]
        return [pid for pid in children if b"worker" in Path(f"/proc/{pid}/cmdline").read_bytes()]
    except OSError:
        return []


def watches_of(server):
    count = 0
    for note in Path(f"/proc/{server.process.pid}/fdinfo").iterdir():
        with contextlib.suppress(FileNotFoundError):
            count += note.read_text().count("inotify wd:")
    return count


def starve(server):
    """Suspends the workers that run at a low priority, as a busy machine all but does. Returns them."""
    if os.nice(0) >= 10:
        pytest.skip("the tests run at a low priority themselves")
    workers = until(lambda: [pid for pid in workers_of(server) if os.getpriority(os.PRIO_PROCESS, pid) == 10])
    for pid in workers:
        os.kill(pid, signal.SIGSTOP)
    return workers


def test_a_project_is_indexed_before_any_question(repo, winnow):
    repo.write({"a.py": "def aardvark(): pass\n", "pyproject.toml": "[project]\n"})
    with connected(winnow, repo.root):
        until(lambda: stored_files(winnow) == 2)


@pytest.mark.parametrize("place", ["a home kept in git", "a plain folder", "a project, when switched off"])
def test_nothing_is_indexed_unasked_in(winnow, place):
    witness = Repo(winnow, winnow.home / "witness").write({"a.py": "pass\n"}).commit()
    folder = Repo(winnow, winnow.home / "downloads").write({"a.py": "pass\n"})
    if place == "a project, when switched off":
        winnow.env["WINNOW_NO_WARM_UP"] = "1"
        with connected(winnow, folder.commit().root) as server:
            server.call("symbol", name="a", repo=str(witness.root))
    else:
        witness.git("init", "-q", str(winnow.home))
        first = winnow.home if place == "a home kept in git" else folder.root
        # They are taken in order.
        with connected(winnow, winnow.home, "--repo", first, "--repo", witness.root):
            until(lambda: stored_files(winnow))
    assert [repo["root"] for repo in winnow.json("status")["repos"]] == [witness.root.as_posix()]


@sees_processes
@pytest.mark.parametrize("asker", ["client", "command"])
def test_a_question_that_needs_the_index_is_not_starved_by_the_low_priority(repo, winnow, asker):
    repo.write(MODULES).commit()
    with connected(winnow, repo.root) as server:
        starved = starve(server)
        assert server.ask("initialize", protocolVersion="2025-06-18")["result"]
        found = server.call("symbol", name="f199_7") if asker == "client" else repo.text("symbol", "f199_7")
        assert "m199.py" in found
        until(lambda: not set(starved) & set(workers_of(server)))
        until(lambda: stored_files(winnow) == len(MODULES))


@needs_channel
def test_a_command_that_must_borrow_is_answered_by_a_server_that_is_busy(repo, winnow, tmp_path):
    repo.write({"a.py": "def aardvark(): pass\n"}).commit()
    git, hold, held = tmp_path / "slow/git", tmp_path / "hold", tmp_path / "held"
    git.parent.mkdir()
    git.write_text(
        f'#!/bin/sh\nwhile [ -e {hold} ]; do touch {held}; sleep 0.05; done\nexec {shutil.which("git")} "$@"\n'
    )
    git.chmod(0o755)
    winnow.env["PATH"] = f"{git.parent}:{winnow.env['PATH']}"
    with lending(repo) as server:
        hold.touch()
        server.start("tools/call", name="context", arguments={"diff": True})
        until(held.exists)
        time.sleep(0.3)  # by then, other commands are turned away
        threading.Timer(0.5, hold.unlink).start()
        assert "def aardvark" in repo.text("read", "aardvark", env=MUST)
        assert not server.receive()["result"]["isError"]


@sees_processes
def test_grep_and_read_of_a_place_do_not_wait_for_it(repo, winnow):
    repo.write(MODULES).commit()
    with connected(winnow, repo.root) as server:
        starved = starve(server)
        assert "m199.py" in server.call("grep", pattern="f199_77")
        assert "def f7_1(" in server.call("read", targets=["m7.py:2"])
        assert "m199.py" in repo.text("grep", "f199_77")
        assert stored_files(winnow) == 0 and set(starved) <= set(workers_of(server))


@sees_processes
def test_indexing_stops_with_the_server_and_leaves_nothing_behind(repo, winnow):
    repo.write(MODULES).commit()
    with connected(winnow, repo.root) as server:
        starved = starve(server)
    assert not any(Path(f"/proc/{pid}").exists() for pid in starved)
    assert [path.suffix for path in winnow.data_dir.glob("code/*")] == [".sqlite"]
    assert stored_files(winnow) == 0
    assert "m199.py" in repo.text("symbol", "f199_7")


@needs_channel
def test_parallel_calls_and_commands_share_one_set_of_watches(repo):
    repo.write({f"d{n}/a.py": f"def f{n}(): pass\n" for n in range(9)}).commit()
    with lending(repo) as server, ThreadPoolExecutor(4) as pool:
        commands = [pool.submit(repo.text, "read", f"f{n % 9}", env=MUST) for n in range(12)]
        asked = {server.start("tools/call", name="read", arguments={"targets": [f"f{n % 9}"]}): n for n in range(40)}
        for _ in range(len(asked)):
            reply = server.receive()
            assert f"def f{asked[reply['id']] % 9}" in reply["result"]["content"][0]["text"]
        assert all(f"def f{n % 9}" in command.result() for n, command in enumerate(commands))
        assert watches_of(server) == 10


def test_calls_that_name_two_repositories_in_either_order_do_not_lock_each_other_out(winnow):
    roots = [str(Repo(winnow, winnow.home / name).write({"a.py": f"def {name}(): pass\n"}).root) for name in "xy"]
    with connected(winnow, winnow.home) as server:
        for turn in range(12):
            server.start("tools/call", name="grep", arguments={"pattern": "def", "repo": roots[:: (-1) ** turn]})
        for _ in range(12):
            text = server.receive()["result"]["content"][0]["text"]
            assert "def x" in text and "def y" in text
