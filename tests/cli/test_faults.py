"""Failed writes, a full disk, kills and damage leave no wrong answer, and no half-written file in use."""

import itertools
import os
import random
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from agents_support import ORDERS, ROOT
from faults_scenes import SCENES, FirstIndex

# WINNOW_KILLS=200 makes 1,200 in all.
KILLS = int(os.environ.get("WINNOW_KILLS", "5"))


@pytest.mark.parametrize("kind", ["fail", "full", "kill"])
@pytest.mark.parametrize("scene_type", SCENES)
def test_each_write_rename_and_sync_may_go_wrong(winnow, tmp_path, scene_type, kind):
    scene = scene_type(winnow)
    mark = tmp_path / "fault"
    env = winnow.preloading(ROOT / "build/faults/writes.so") | {
        "FAULT_KIND": kind,
        "FAULT_MARK": str(mark),
    }
    for call in itertools.count(1):
        scene.reset()
        done = winnow.run(*scene.command, env=env | {"FAULT_AT": str(call)}, status=None)
        if not mark.exists():
            break
        mark.unlink()
        if kind == "kill":
            assert done.returncode == -signal.SIGKILL
        else:
            assert done.returncode == 0 or (
                done.returncode == 1 and str(winnow.home).encode() in done.stderr + done.stdout
            )
        scene.check(done)
    assert call > 3 and done.returncode == 0


@pytest.mark.parametrize("scene_type", SCENES)
def test_a_kill_at_any_moment_does_no_harm(winnow, scene_type):
    scene = scene_type(winnow)
    rng = random.Random(1)
    longest = 1.0
    kills = 0
    while kills < KILLS:
        scene.reset()
        delay = rng.uniform(0, longest)
        command = [winnow.binary, *scene.command]
        with subprocess.Popen(command, cwd=winnow.cwd, env=winnow.env, stdout=subprocess.PIPE) as process:
            time.sleep(delay)
            process.kill()
            output = process.stdout.read()
        killed = process.returncode == -signal.SIGKILL
        kills += killed
        # The delays settle on the time that the work takes.
        longest = longest * 1.1 if killed else max(delay, longest / 4)
        scene.check(subprocess.CompletedProcess(command, process.returncode, output))


def test_any_damage_to_an_index_is_noticed_and_mended(winnow):
    scene = FirstIndex(winnow)
    time.sleep(0.03)
    winnow.run(*scene.command)
    (index,) = winnow.data_dir.glob("code/*.sqlite")
    whole = index.read_bytes()
    used = [at for at, byte in enumerate(whole) if byte and at not in range(60, 64)]  # all but the format's version
    rng = random.Random(2)
    for turn in range(60):
        at = rng.choice(used) if turn > 20 else turn * 3 - 1
        flipped = whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :]
        for leftover in index.parent.glob("*.sqlite-*"):
            leftover.unlink()
        index.write_bytes(whole[:at] if turn % 4 == 0 else flipped)
        assert winnow.run(*scene.command).stdout == scene.right, (turn, at)


@pytest.mark.parametrize("command", ["context f3", "context f3 --json", "impact f3", "search f3 --json", "map"])
def test_a_query_that_meets_any_one_damaged_page_starts_again(winnow, command):
    FirstIndex(winnow)
    time.sleep(0.03)
    args = [*command.split(), "--repo", "tree"]
    right = winnow.text(*args)
    (index,) = winnow.data_dir.glob("code/*.sqlite")
    whole = index.read_bytes()
    for end in range(8192, len(whole) + 1, 8192):
        for leftover in index.parent.glob("*.sqlite-*"):
            leftover.unlink()
        index.write_bytes(whole[: end - 8] + b"mismatch" + whole[end:])
        assert winnow.text(*args) == right, end


@pytest.fixture
def filtered(repo):
    """Enough files for a slab of n-gram filters, and a search that must find just one of them."""
    repo.write({f"n{number}.txt": f"note_{number}_of_many\n" for number in range(70)})
    time.sleep(0.05)
    return lambda: repo.text("grep", "-l", "note_42_of") == "n42.txt\n"


@pytest.mark.parametrize("kind", ["full", "kill"])
def test_a_write_of_the_filters_that_goes_wrong_loses_no_match(repo, winnow, tmp_path, filtered, kind):
    mark = tmp_path / "fault"
    env = winnow.preloading(ROOT / "build/faults/writes.so") | {"FAULT_KIND": kind, "FAULT_MARK": str(mark)}
    for call in itertools.count(1, 9):
        shutil.rmtree(winnow.data_dir, ignore_errors=True)
        winnow.run("index", cwd=repo.root, env=env | {"FAULT_AT": str(call)}, status=None)
        assert filtered(), call
        if not mark.exists():
            break
        mark.unlink()
    assert call > 30


def test_a_damaged_page_of_the_filters_loses_no_match(repo, winnow, filtered):
    repo.text("index")
    (index,) = winnow.data_dir.glob("code/*.sqlite")
    whole = index.read_bytes()
    for start in range(8192, len(whole), 8192):
        for leftover in index.parent.glob("*.sqlite-*"):
            leftover.unlink()
        index.write_bytes(whole[: start + 100] + bytes(8000) + whole[start + 8100 :])
        assert filtered(), start


def test_many_processes_share_one_index_and_one_cache(repo, winnow):
    repo.write({"orders.json": ORDERS})

    def work(number):
        for turn in range(6):
            name = f"name_{number}_{turn}"
            repo.write({f"m{number}.py": f"def {name}(): pass\n"})
            assert [node["path"] for node in repo.json("symbol", name)["results"]] == [f"m{number}.py"]
            assert repo.json("select", "orders.json", "--verify-report")["results"][0]["selected"]

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))


def test_many_processes_mend_one_damaged_index_together(winnow):
    scene = FirstIndex(winnow)
    for _ in range(5):
        winnow.run(*scene.command)
        for path in winnow.data_dir.glob("code/*.sqlite*"):
            path.write_bytes(path.read_bytes()[:100] + b"damage" * 3000)
        with ThreadPoolExecutor(6) as pool:
            assert set(pool.map(lambda _: winnow.run(*scene.command).stdout, range(6))) == {scene.right}


def test_a_folder_that_becomes_a_symlink_does_not_lead_outside(repo, winnow):
    repo.write({"build/kept.txt": "inside\n"}).commit().write({".gitignore": "build/\n"})
    time.sleep(0.03)
    assert repo.paths("inside") == {"build/kept.txt"}
    (repo.root / "build").rename(winnow.home / "outside")
    (winnow.home / "outside/kept.txt").write_text("confidential\n")
    (repo.root / "build").symlink_to(winnow.home / "outside")
    assert repo.paths("confidential") == set()
