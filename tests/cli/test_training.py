"""The scripts in training/, on repositories that the test makes."""

import json
import subprocess

import pytest
from code_repo import Repo
from conftest import ROOT

TOPICS = ["invoice", "basket", "voucher", "parcel"]


def train(winnow, script, *words):
    command = [ROOT / "build/training-venv/bin/python", "-B", ROOT / "training" / script, *words]
    subprocess.run(command, env=winnow.env | {"WINNOW": str(winnow.binary)}, check=True)


def module(topic, limit):
    return (
        f'def check_{topic}(item):\n    """Tells whether the {topic} is within bounds."""\n    return item < {limit}\n'
    )


@pytest.fixture
def work(winnow):
    shop = Repo(winnow, winnow.home / "clones/acme/shop").write({f"{topic}.py": module(topic, 0) for topic in TOPICS})
    shop.commit()
    for number in range(1, 17):
        topic = TOPICS[number % len(TOPICS)]
        shop.write({f"{topic}.py": module(topic, number).replace("    return", f"    step_{number} = 1\n    return")})
        shop.git("commit", "-qam", f"shop: Raise the {topic} limit to {number} (#{number})")
    (winnow.home / "list.tsv").write_text("github\trevision\tlanguage\nacme/shop\tHEAD\tpython\n")
    folder = winnow.home / "work"
    train(winnow, "from_history.py", winnow.home / "clones", folder, "--repositories", winnow.home / "list.tsv")
    return folder


def tasks_of(work, kind):
    tasks = [json.loads(line) for line in (work / "tasks/acme+shop.jsonl").read_text().splitlines()]
    return [task for task in tasks if task["kind"] == kind]


def test_a_commits_task_sees_neither_its_change_nor_its_message(work):
    tasks = tasks_of(work, "subject")
    assert len(tasks) == 8
    for task in tasks:
        *_, topic, _, _, number = task["query"].split()
        assert (task["files"], task["symbols"]) == ([f"{topic}.py"], [f"{topic}.py::check_{topic}"])
        assert f"step_{number} " not in (work / task["tree"] / f"{topic}.py").read_text()
        assert f"(#{number})" not in subprocess.check_output(["git", "-C", work / task["tree"], "log"], text=True)


def test_a_docs_task_is_asked_with_the_sentence_erased(work):
    tasks = tasks_of(work, "doc")
    assert {task["query"] for task in tasks} == {f"Tells whether the {topic} is within bounds." for topic in TOPICS}
    assert not any("Tells" in (work / task["tree"] / task["files"][0]).read_text() for task in tasks)


def test_a_fit_to_the_measured_features_finds_the_right_files(winnow, work):
    train(winnow, "extract.py", work)
    script = """
import sys, pathlib, fit, measured
choices = [each.files for each in measured.read_all_measured(pathlib.Path(sys.argv[1]))]
weights = fit.fit_ranker(choices, ("file", "symbol")).weights
print(len(choices), sum(each.is_right[(each.inputs @ weights).argmax()] for each in choices))
"""
    command = [ROOT / "build/training-venv/bin/python", "-B", "-c", script, work]
    env = winnow.env | {"WINNOW": str(winnow.binary)}
    assert subprocess.check_output(command, cwd=ROOT / "training", env=env, text=True).split() == ["16", "16"]
