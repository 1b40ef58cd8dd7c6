"""Every command that the README and the guides show is run: a page's blocks in order, in a copy of this project.

Those that build, install or test winnow itself are only dry runs here. tests/fresh runs them in a new Debian root.
"""

import json
import re
import shlex
import shutil
import socket
import subprocess
import sys

import pytest
from agents_support import ORDERS, ROOT, UPLOAD
from guidance_support import mock_model
from installed_packages import wheel
from manual import PAGES, commands_of, output_of, shown, spans_of
from remote_support import as_zoekt, configure, listening
from test_packages import run

PRELUDE = """
set -eo pipefail
pytest() { printf 'src/os/fs.c:20: Failure\\n'; }
serve() {
    "$@" --port "$PORT" >banner & servers="$servers $!"
    until grep -q http banner; do kill -0 $!; sleep 0.05; done
    rm banner
}
trap '[ -z "$servers" ] || { kill $servers; wait; }' EXIT
"""
MAKE = r"\bmake( [^&]+)?$"
BENCHMARK = r"benchmarks/\w+\.py.*"
# What the sentences and tables call their arguments.
PLACEHOLDERS = {
    "COMMAND": "context",
    "PATH...": "orders.json",
    "FILE": "orders.json",
    "REPORT": "report.json",
    "SIDECAR": "sidecar.txt",
    "REPOSITORY": "examples/skills",
    "ID": "db-changes",
    "TEXT": "Migrations",
    "DIR": ".",
    "HOST": "claude",
    "N": "500",
    "FILE...": "orders.json",
    "SQL": "'SELECT count(*) FROM data'",
}
# For a command that a sentence only names.
INPUTS = {"select": "orders.json", "verify": "report.json", "bench": "--asks asks.md"}
# Their examples need nothing but this project, so what they show is compared too.
REPEATABLE = [
    "docs/guides/data.md",
    "docs/guides/guidance.md",
    "docs/reference/guidance-asks.md",
]
# Stands in for the parts of Django that the code guide reads.
CSRF = "import os\n" * 119 + "def rotate_token(): pass\nclass LoginView:\n def form_valid(self): rotate_token()\n"
REQUESTS_ON_ZOEKT = as_zoekt({"src/requests/exceptions.py": "pass\n" * 99}, "psf/requests", "ef439eb7" + "0" * 32)
SPANS = sorted({span for page in PAGES for span in spans_of(page) if re.match("(winnow|lode) ", span)})


def adapt(command, fails, home, model):
    """Only what belongs to the reader's own machine is changed: ports, /tmp and the model's address."""
    command = command.replace("/tmp/", f"{home}/").replace("http://127.0.0.1:8080/v1", model.url)
    command = re.sub(r" --port \d+", "", command).replace("127.0.0.1:4114", "127.0.0.1:$PORT")
    command = command.replace("curl -s", "curl -sf")
    if re.match(r"\S*(winnow serve|lode serve|loded)\b", command):
        return f"serve {command}"
    return f"{command} && exit 1 || [ $? = 3 ]" if fails and "--baseline" in command else command


@pytest.fixture
def project(winnow, repo):
    """Runs commands in a small copy of this project, and gives the finished shell."""
    for folder in ("src/base", "src/os", "examples", "integrations"):
        shutil.copytree(ROOT / folder, repo.root / folder)
    repo.write({"deps/package-lock.json": (ROOT / "deps/package-lock.json").read_bytes(), "orders.json": ORDERS})
    shutil.copy(ROOT / "README.md", repo.root)
    repo.write(
        {
            "prompt.txt": "Say hello.",
            "data.json": ORDERS,
            "upload.py": UPLOAD,
            "django/middleware/csrf.py": CSRF,
            "../src/app/upload.py": UPLOAD,
            "../.claude/settings.json": "{}",
        }
    ).commit()
    repo.write(wheel("django", "5.2.7", {"django/utils/text.py": "def capfirst(x): pass\n"}))
    (repo.root / "build").symlink_to(winnow.binary.parent)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = winnow.env | {"PATH": f"{winnow.binary.parent}:{winnow.env['PATH']}", "PORT": str(port)}

    def run_all(commands):
        with mock_model(winnow, ["[]"]) as model, listening(REQUESTS_ON_ZOEKT) as node:
            if any("psf/requests" in command for command, _ in commands):
                configure(winnow, node.url)
            script = PRELUDE + "set -x\n" + "\n".join(adapt(*command, winnow.home, model) for command in commands)
            return subprocess.run(
                ["bash", "-c", script], cwd=repo.root, env=env, input="", capture_output=True, text=True, timeout=120
            )

    return run_all


def blocks_of(page):
    return [command for command in commands_of(page) if not re.search(f"{MAKE}|{BENCHMARK}", command[0])]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=str)
def test_the_commands_of_a_page_work(project, page):
    done = project(blocks_of(page))
    assert done.returncode == 0, done.stderr[-2000:]
    if page.as_posix() in REPEATABLE:
        printed = (done.stdout + done.stderr).splitlines()
        assert output_of(page) and [line for line in output_of(page) if line not in printed] == []


def filled(span):
    """With every optional part, the first of each choice, and a value for each placeholder."""
    words = re.sub(r"\|\w+", "", re.sub(r"[][]", "", span)).replace("replay ID", "replay s-1").split()
    if words[1] in INPUTS and not PLACEHOLDERS.keys() & words:
        words.append(INPUTS[words[1]])
    command = " ".join(PLACEHOLDERS.get(word, word) for word in words)
    return f"fish -c {shlex.quote(command)}" if " fish " in command else command


@pytest.mark.parametrize("span", SPANS)
def test_a_command_in_a_sentence_or_a_table_works(winnow, repo, project, span):
    said = {
        "sessionId": "s",
        "type": "user",
        "cwd": str(repo.root),
        "message": {"role": "user", "content": "add a column"},
    }
    folder = re.sub(r"\W|_", "-", str(repo.root))
    repo.write({f"../.claude/projects/{folder}/s.jsonl": json.dumps(said) + "\n"})
    shutil.copytree(ROOT / "examples/skills", repo.root / ".claude/skills")
    setup = [
        "cp examples/skills/asks.md .",
        "winnow select orders.json --json >report.json",
        'cp "$WINNOW_DATA_DIR"/sidecars/orders.* sidecar.txt',
        "winnow install",
    ]
    done = project([(command, False) for command in [*setup, filled(span)]])
    assert done.returncode == 0, done.stderr[-2000:]


@pytest.mark.parametrize("command", shown(MAKE))
def test_make_knows_the_targets_and_variables_shown(command):
    words = shlex.split(command)[1:]
    rules = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("mk/*.mk")])
    assert [word for word in words if "=" in word and f"$({word.partition('=')[0]})" not in rules] == []
    run("make", "--dry-run", "MAKE=true", "VENV=true #", *words, cwd=ROOT)


@pytest.mark.parametrize("command", shown(BENCHMARK))
def test_a_benchmark_starts_and_takes_the_flags_shown(command):
    script, *words = command.split()
    usage = run(sys.executable, script, "--help", cwd=ROOT)
    assert [word for word in words if word.startswith("--") and word not in usage] == []


def test_every_flag_that_a_page_names_is_in_the_reference(winnow):
    reference = winnow.text("manual").replace("\\-", "-")
    pages = [page for page in PAGES if page.parts[0] != "integrations"]
    named = {flag for page in pages for span in spans_of(page) for flag in re.findall(r"^--[\w-]+", span)}
    assert {flag for flag in named if not re.search(flag + r"(?![\w-])", reference)} == set()


def test_the_page_of_commands_is_what_the_program_says(winnow, tmp_path):
    made = tmp_path / "commands.md"
    run(sys.executable, ROOT / "scripts/reference.py", winnow.binary, "--out", made)
    committed = (ROOT / "docs/reference/commands.md").read_text()
    assert committed == made.read_text(), "docs/reference/commands.md is out of date: run `make reference`"


def test_the_index_leads_to_every_page():
    linked = re.findall(r"\]\(([^)#]+)", (ROOT / "docs/README.md").read_text())
    pages = [page.relative_to("docs").as_posix() for page in PAGES if len(page.parts) == 3 and page.parts[0] == "docs"]
    assert pages and [page for page in pages if page not in linked] == []


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_every_link_of_a_page_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text()):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], target
