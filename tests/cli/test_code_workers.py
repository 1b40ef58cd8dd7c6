"""Files are parsed by new processes of the program, whatever has become of its file and however it was started."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from agents_support import connected
from code_repo import Repo
from guidance_support import serving

FILES = {f"m{n}.py": f"class Shape{n}:\n    def area{n}(self): pass\n" for n in range(5)}


def has_workers(process):
    """Whether any child has run and been waited for: the system then counts its page faults."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[8]) > 0


def loader():
    maps = Path("/proc/self/maps").read_text().split()
    return next(word for word in maps if Path(word).name.startswith("ld-"))


def is_parsed(reply):
    return [node["qname"] for node in reply["results"]] == ["m3.Shape3.area3"]


@pytest.mark.parametrize("upgrade", ["deleted", "replaced"])
def test_a_server_starts_workers_after_its_file_is_gone(winnow, tmp_path, upgrade):
    tree = tmp_path / "tree"
    tree.mkdir()
    for name, text in FILES.items():
        (tree / name).write_text(text)
    program = Path(shutil.copy(winnow.binary, tmp_path / "winnow"))
    with serving(winnow, "serve", "--root", tree, program=program) as server:
        program.unlink()
        if upgrade == "replaced":
            program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
            program.chmod(0o755)
        assert not has_workers(server.process)
        assert is_parsed(server.json("/symbol?name=area3"))
        assert has_workers(server.process)
    assert not (tmp_path / "ran").exists()


def test_files_are_parsed_where_the_program_cannot_start_itself(repo, winnow):
    """Under the loader, the running file is the loader's."""
    repo.write(FILES)
    done = subprocess.run([loader(), winnow.binary, "index"], cwd=repo.root, env=winnow.env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert repo.json("status")["repos"][0]["warnings"] == {}
    assert is_parsed(repo.json("symbol", "area3"))


def test_a_server_with_no_workers_parses_code_while_it_reads_toml(repo, winnow):
    """tree-sitter does both, and has one allocator for the whole process."""
    functions = "".join(f"def step{n}(a):\n    return step{n + 1}(a)\n" for n in range(300))
    repo.write({f"m{n}.py": functions + f"LAST = {n}\n" for n in range(40)})
    settings = "".join(f"key{n} = [{n}]\n" for n in range(2000))
    manifest = '[project]\ndescription = "Reads TOML"\n' + settings
    other = Repo(winnow, winnow.home / "other").write({"pyproject.toml": manifest, "a.py": "a = 1\n"})
    other.text("index")
    wrapper = winnow.home / "under-the-loader"
    wrapper.write_text(f'#!/bin/sh\nexec "{loader()}" "{winnow.binary}" "$@"\n')
    wrapper.chmod(0o700)
    winnow.binary = wrapper
    with connected(winnow, repo.root) as mcp:
        mcp.start("tools/call", name="symbol", arguments={"name": "step7"})
        for _ in range(12):
            mcp.start("tools/call", name="map", arguments={"repo": str(other.root)})
        replies = sorted((mcp.receive() for _ in range(13)), key=lambda reply: reply["id"])
    found, *maps = (reply["result"]["content"][0]["text"] for reply in replies)
    assert "step7" in found and all("Reads TOML" in text for text in maps)


@pytest.mark.parametrize(
    "inherit",
    [
        lambda: os.close(0),
        lambda: os.close(2),
        lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD]),
    ],
    ids=["no input", "no errors", "children ignored", "children blocked"],
)
def test_children_run_whatever_the_process_inherited(repo, winnow, inherit):
    repo.write(FILES).commit()
    command = [winnow.binary, "symbol", "area3"]
    printed = subprocess.check_output(command, cwd=repo.root, env=winnow.env, preexec_fn=inherit, timeout=60)
    assert b"m3.py:2" in printed
