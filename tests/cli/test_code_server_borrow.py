"""A command that gets its answer from a running server says exactly what it would have said alone."""

import ctypes
import os
import random
import shutil
import struct
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from agents_support import ROOT, UPLOAD, connected
from borrow_support import (
    MAY,
    MUST,
    NOBODY,
    advert_of,
    borrows,
    dial,
    framed,
    impostor,
    lending,
    needs_channel,
    outcome,
    reply_note,
    until,
    with_env,
)
from code_changes import NAMES, change_something
from conftest import suspend
from guidance_support import serving
from installed_packages import wheel

pytestmark = needs_channel

FILES = {"src/upload.py": UPLOAD, "src/deep/a.py": "def inner(): pass\n", "a.py": "def outer(): pass\n"}
COMMANDS = [
    ["grep", "next_delay"],
    ["grep", "def", ".", "--json"],
    ["grep", "no such text"],
    ["grep", "("],
    ["read", "./a.py"],
    ["read", "a.py:1"],
    ["grep", "inner", "a.py"],
    ["read", "../upload.py:2", "missing"],
    ["read", "missing.py", "--json"],
    ["read", "a.py", "--budget", "5"],
    ["context", "-"],
    ["context", "--diff"],
    ["search", "def", "--path", "./a.py"],
    ["symbol", "inner", "--repo", "../.."],
    ["impact", "next_delay"],
    ["neighbors", "next_delay"],
    ["trace", "retry_upload"],
    ["map", "."],
]


@pytest.fixture
def project(repo):
    return repo.write(FILES).commit()


def start_server(repo, **options):
    winnow = repo.winnow
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    process = subprocess.Popen([winnow.binary, "mcp"], cwd=repo.root, env=winnow.env | MAY, **pipes, **options)
    until(lambda: advert_of(winnow, process.pid))
    return process


def test_output_errors_and_status_are_the_commands_own_in_any_folder(project, winnow):
    project.write({"src/upload.py": UPLOAD.replace("2**", "3**")})
    statuses = set()
    with lending(project):
        for folder in ("src/deep", "."):
            for command in COMMANDS:
                if "--repo" in command and folder == ".":
                    continue
                options = {"cwd": project.root / folder, "stdin": "retry upload" if "-" in command else ""}
                alone = outcome(winnow, *command, **options)
                assert outcome(winnow, *command, env=MUST, **options) == alone, command
                statuses.add(alone[0])
    assert statuses == {0, 1, 2}


def test_the_commands_environment_counts_and_the_servers_does_not(project, winnow):
    project.write({"uses.py": "from gadget import spin\n"})
    environments = {}
    for version in ("1.0", "2.0"):
        environments[version] = {"VIRTUAL_ENV": str(winnow.home / version)}
        site = f"../{version}/lib/python3.11/site-packages"
        project.write(wheel("gadget", version, {"gadget.py": "def spin(): 1\n"}, site))
    with lending(project, environments["1.0"]) as server:
        for env in (environments["2.0"], {}, environments["1.0"]):
            alone = outcome(winnow, "read", "gadget.spin", cwd=project.root, env=env)
            assert outcome(winnow, "read", "gadget.spin", cwd=project.root, env=env | MUST) == alone
        assert "gadget@2.0" in project.text("read", "gadget.spin", env=environments["2.0"] | MUST)
        assert "gadget@1.0" in server.call("read", targets=["gadget.spin"])
        # Git is looked for, and run, in the command's environment.
        alone = outcome(winnow, "context", "--diff", cwd=project.root, env={"GIT_CONFIG_COUNT": "x"})
        assert alone[0] == 1
        assert outcome(winnow, "context", "--diff", cwd=project.root, env=MUST | {"GIT_CONFIG_COUNT": "x"}) == alone


def test_a_path_through_the_commands_own_process_is_not_borrowed(project, winnow):
    with lending(project):
        assert "def inner" in winnow.text("read", "/proc/self/cwd/a.py", cwd=project.root / "src/deep", env=MAY)


def test_a_borrowed_answer_is_never_stale(repo, tmp_path):
    rng = random.Random(0)
    with lending(repo.commit()):
        for step in range(25):
            change_something(repo, rng)
            command = [("grep", "marker"), ("search", f"marker {rng.choice(NAMES)}", "--limit", 100)][step % 2]
            borrowed = outcome(repo.winnow, *command, cwd=repo.root, env=MUST)
            assert borrowed == outcome(repo.winnow, *command, "--data-dir", tmp_path / str(step), cwd=repo.root), step


def test_serve_lends_too_from_a_long_data_directory_and_leaves_nothing_behind(project, winnow):
    winnow.data_dir = winnow.home / ("long" * 30) / ("path" * 30)
    (winnow.home / "tmp").mkdir()
    winnow.env |= {"WINNOW_DATA_DIR": str(winnow.data_dir), "TMPDIR": str(winnow.home / "tmp")}
    with serving(with_env(winnow, MAY), "--root", project.root):
        until(lambda: borrows(project, "read", "outer"))
        assert not list((winnow.home / "tmp").iterdir())
    assert not list(winnow.data_dir.glob("code/*-server*"))


def test_a_borrowed_command_opens_its_repository_to_clients_as_any_command_does(project, winnow):
    with connected(with_env(winnow, MAY), project.root) as server:
        until(lambda: advert_of(winnow, server.process.pid))
        assert not list(winnow.data_dir.glob("roots/*"))
        until(lambda: borrows(project, "read", "outer"))
        assert list(winnow.data_dir.glob("roots/*"))


@pytest.mark.parametrize("switch", ["WINNOW_NO_BORROW", "WINNOW_NO_WATCH"])
def test_either_side_can_switch_it_off(project, winnow, switch):
    with connected(with_env(winnow, MAY | {switch: "1"}), project.root) as server:
        server.call("read", targets=["outer"])
        assert not borrows(project, "read", "outer")
    with lending(project):
        assert outcome(winnow, "read", "outer", cwd=project.root, env=MUST | {switch: "1"})[2] == NOBODY


def test_another_build_or_home_and_a_query_of_remotes_work_alone(project, winnow):
    other = with_env(winnow, {})
    other.binary = shutil.copy(winnow.binary, winnow.home / "winnow")
    with lending(project):
        assert outcome(other, "read", "outer", cwd=project.root, env=MUST)[2] == NOBODY
        assert "def outer" in other.text("read", "outer", cwd=project.root, env=MAY)
        assert outcome(winnow, "read", "outer", cwd=project.root, env=MUST | {"HOME": "/nowhere"})[2] == NOBODY
        assert not borrows(project, "read", "outer", "--remote", "http://unused.invalid")


def test_a_killed_or_suspended_server_is_passed_over_for_the_next(project, winnow):
    with start_server(project) as first, start_server(project) as second:
        suspend(first)
        try:
            until(lambda: borrows(project, "read", "outer"))
            second.kill()
            second.wait()
            assert not borrows(project, "read", "outer")
            assert "def outer" in project.text("read", "outer", env=MAY)
        finally:
            first.kill()
    with lending(project):
        assert len(list(winnow.data_dir.glob("code/*-server*"))) == 2


def test_a_server_is_found_again_after_the_data_directory_is_deleted(project, winnow):
    with lending(project) as server:
        server.call("read", targets=["outer"])
        until(lambda: shutil.rmtree(winnow.data_dir, ignore_errors=True) or not winnow.data_dir.exists())
        server.call("read", targets=["outer"])
        until(lambda: borrows(project, "read", "outer"))


WORKING = framed(bytes(9))
MISBEHAVIOURS = {
    "never takes it up": lambda line: line.recv(1),
    "hangs up": lambda line: None,
    "dies in its reply": lambda line: line.sendall(WORKING + reply_note(b"half of this\n")[:-5]),
    "talks nonsense": lambda line: line.sendall(framed(b"nonsense")),
}


@pytest.mark.parametrize("fault", MISBEHAVIOURS)
def test_a_command_works_alone_and_prints_once_when_the_server(project, winnow, fault):
    alone = outcome(winnow, "context", "-", cwd=project.root, stdin="retry upload")
    with impostor(project, MISBEHAVIOURS[fault]) as questions:
        assert outcome(winnow, "context", "-", cwd=project.root, stdin="retry upload", env=MAY) == alone
        until(lambda: questions)


def test_the_reply_that_is_printed_is_the_servers(project):
    with impostor(project, lambda line: line.sendall(WORKING + reply_note(b"from the server\n"))):
        assert project.text("read", "outer", env=MUST) == "from the server\n"


def test_a_server_outlives_questions_that_are_cut_short_or_abandoned(project, winnow):
    with impostor(project, lambda line: None) as questions:
        assert not borrows(project, "read", "outer")
    message = framed(questions[0])
    with lending(project) as server:
        advert = advert_of(winnow, server.process.pid)
        with dial(advert) as line:
            line.sendall(message)
            assert b"def outer" in line.makefile("rb").read()
        for end in range(0, len(message) + 1, 23):
            with dial(advert) as line:
                line.sendall(message[: len(message) - end])
        until(lambda: borrows(project, "read", "outer"))


def test_a_server_that_is_killed_at_any_moment_costs_no_command_its_answer(project, winnow):
    rng = random.Random(0)

    def ask(number):
        name = f"made_{number}"
        project.write({f"{name}.py": f"def {name}(): pass\n"})
        assert project.text("read", name, env=MAY).count(f"def {name}()") == 1

    for turn in range(6):
        with start_server(project) as server, ThreadPoolExecutor(3) as pool:
            asked = [pool.submit(ask, 10 * turn + number) for number in range(6)]
            time.sleep(rng.uniform(0, 0.05))
            server.kill()
            for each in asked:
                each.result()


@pytest.fixture
def open_index(project, winnow):
    """So that the faults strike an update, and not the opening of the log, which test_faults_of_the_machine.py has."""
    with connected(winnow, project.root) as server:
        server.call("read", targets=["outer"])
        yield


@pytest.mark.usefixtures("open_index")
@pytest.mark.parametrize("kind", ["fail", "full", "kill", "stop"])
def test_a_write_that_goes_wrong_in_the_server_costs_no_command_its_answer(project, winnow, tmp_path, kind):
    library = ROOT / "build/faults/writes.so"
    struck = 0
    # A command that a busy server turns away writes the index itself, so one try may strike nothing.
    for turn, call in enumerate([8] * 12 if kind == "stop" else range(1, 13)):
        if struck and kind == "stop":
            break
        project.text("index")
        mark = tmp_path / f"struck{call}"
        fault = {"FAULT_KIND": kind, "FAULT_AT": str(call), "FAULT_MARK": str(mark)}
        env = winnow.env | MAY | winnow.preloading(library) | fault
        with subprocess.Popen([winnow.binary, "mcp"], cwd=project.root, env=env, stdin=subprocess.PIPE) as server:
            try:
                until(lambda: advert_of(winnow, server.pid) or mark.exists())  # noqa: B023
                project.write({"a.py": f"def outer(): return {turn}\n"})
                assert project.text("read", "outer", env=MAY).count(f"return {turn}\n") == 1
            finally:
                server.kill()
        struck += mark.exists()
    assert struck


LIBC = ctypes.CDLL(None)
CREATE_RULESET, ADD_RULE, RESTRICT_SELF, READ_FILE, NO_NEW_PRIVILEGES = 444, 445, 446, 4, 38


def without_new_privileges():
    LIBC.prctl(NO_NEW_PRIVILEGES, 1, 0, 0, 0)


def landlocked_out_of(hidden):
    """For a child: it can read every file but that one."""
    rules = LIBC.syscall(CREATE_RULESET, struct.pack("Q", READ_FILE), 8, 0)
    if rules < 0:
        pytest.skip("this kernel has no Landlock")
    for folder in hidden.parents:
        for path in folder.iterdir():
            if path != hidden and path not in hidden.parents and not path.is_symlink():
                handle = os.open(path, os.O_PATH)
                LIBC.syscall(ADD_RULE, rules, 1, struct.pack("=Qi", READ_FILE, handle), 0)
                os.close(handle)
    return lambda: (without_new_privileges(), LIBC.syscall(RESTRICT_SELF, rules, 0))


def test_a_command_under_landlock_cannot_read_through_the_server(project, winnow):
    """Both have the same status in /proc, so only the kernel's own check can part them."""

    def run(confine, env):
        env = winnow.env | env | {"ASAN_OPTIONS": "detect_leaks=0"}
        done = subprocess.run(
            [winnow.binary, "read", "a.py"], cwd=project.root, env=env, preexec_fn=confine, capture_output=True
        )
        return done.stdout + done.stderr

    with start_server(project, preexec_fn=without_new_privileges):
        until(lambda: b"def outer" in run(without_new_privileges, MUST))
        confine = landlocked_out_of(project.root / "a.py")
        assert run(confine, MUST) == NOBODY
        assert b"def outer" not in run(confine, MAY)


def test_a_server_hangs_up_on_a_process_with_other_rights(project, winnow):
    with impostor(project, lambda line: None) as questions:
        assert not borrows(project, "read", "outer")
    if "NoNewPrivs:\t1" in open("/proc/self/status").read():  # noqa: SIM115
        pytest.skip("the tests have those rights themselves")
    with start_server(project, preexec_fn=without_new_privileges) as server:
        assert not borrows(project, "read", "outer")
        with dial(advert_of(winnow, server.pid)) as line, pytest.raises(ConnectionError):
            line.sendall(framed(questions[0]))
            if not line.recv(1):
                raise ConnectionError
