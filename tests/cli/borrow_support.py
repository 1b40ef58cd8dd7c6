"""A real server that commands borrow from, and both ends of its channel as a test plays them."""

import contextlib
import copy
import os
import socket
import struct
import threading
import time
from pathlib import Path

import pytest
from agents_support import connected
from conftest import WATCHES

ALONE = {"WINNOW_NO_BORROW": "1"}
MAY = {"WINNOW_NO_BORROW": ""}
MUST = MAY | {"WINNOW_MUST_BORROW": "1"}
NOBODY = b"error: no server answered, and WINNOW_MUST_BORROW is set\n"
needs_channel = pytest.mark.skipif(not WATCHES, reason="only Linux has the channel")


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def with_env(winnow, env):
    other = copy.copy(winnow)
    other.env = winnow.env | env
    return other


def advert_of(winnow, pid):
    for path in winnow.data_dir.glob("code/*-server?"):
        with contextlib.suppress(FileNotFoundError):
            if path.read_text().split()[1:2] == [str(pid)]:
                return path
    return None


def borrows(repo, *args):
    return repo.winnow.run(*args, cwd=repo.root, env=MUST, status=None).stderr != NOBODY


@contextlib.contextmanager
def lending(repo, env=None):
    """A server that has been asked nothing, and is ready for commands."""
    with connected(with_env(repo.winnow, MAY | (env or {})), repo.root) as server:
        until(lambda: advert_of(repo.winnow, server.process.pid))
        until(lambda: borrows(repo, "search", "anything"))
        yield server


def outcome(winnow, *args, **options):
    done = winnow.run(*args, status=None, **options)
    return done.returncode, done.stdout, done.stderr


def dial(advert):
    _, pid, handle, _ = advert.read_text().split()
    line = socket.socket(socket.AF_UNIX)
    line.connect(f"/proc/{pid}/fd/{handle}")
    line.settimeout(30)
    return line


def framed(record):
    return struct.pack("<I", len(record)) + record


def reply_note(body):
    assert len(body) < 128
    return framed(bytes([1, 0, 0, 0, 0, 0, 0, 0, len(body)]) + body)


@contextlib.contextmanager
def impostor(repo, behave):
    """Advertises this process as the repository's server, and calls `behave(line)` after each question."""
    repo.text("index")
    (index,) = repo.winnow.data_dir.glob("code/*.sqlite")
    advert = Path(f"{index}-server0")
    with socket.socket(socket.AF_UNIX) as listener:
        with contextlib.chdir(repo.winnow.home):
            listener.bind("socket")
            handle = os.open("socket", os.O_PATH)
            os.unlink("socket")
        listener.listen()
        advert.write_text(f"winnow-server/1 {os.getpid()} {handle} {os.fstat(handle).st_ino}\n")
        questions = []

        def serve():
            with contextlib.suppress(OSError):
                while True:
                    with listener.accept()[0] as line, contextlib.suppress(ConnectionError):
                        (length,) = struct.unpack("<I", line.recv(4, socket.MSG_WAITALL))
                        questions.append(line.recv(length, socket.MSG_WAITALL))
                        behave(line)

        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield questions
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()
            os.close(handle)
            advert.unlink()
