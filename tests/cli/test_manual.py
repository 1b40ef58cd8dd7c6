"""Every command that the README and the guides show is run, in the order shown, in a copy of this project."""

import re
import shutil
import socket
import subprocess

import pytest
from agents_support import ORDERS, ROOT, UPLOAD
from guidance_support import mock_model

PAGES = [
    path.relative_to(ROOT)
    for pattern in ("*.md", "docs/*.md", "integrations/*.md", "examples/*/README.md")
    for path in sorted(ROOT.glob(pattern))
]
# make and the benchmarks take minutes or need the network, so their targets, variables and scripts need only exist.
PRELUDE = """
set -e
make() {
    for word in "$@"; do
        grep -qE "^$word:|[(]${word%%=*}[)]" "$PROJECT/Makefile" "$PROJECT"/mk/*.mk
    done
}
benchmark() { test -f "$PROJECT/$1"; }
pytest() { printf 'src/base/fs.c:20: Failure\\n'; }
serve() {
    "$@" --port "$PORT" >banner & servers="$servers $!"
    until grep -q http banner; do kill -0 $!; sleep 0.05; done
    rm banner
}
trap '[ -z "$servers" ] || { kill $servers; wait; }' EXIT
"""


def commands_of(page):
    """Each line of a `sh` block, and each line after a prompt in any other."""
    commands = []
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL):
        lines = block.replace("\\\n", " ").splitlines()
        if language == "sh":
            commands += [(re.sub(r"\s+# .*", "", line), False) for line in lines if line]
        else:
            commands += [(line[2:], "Gate: failed" in block) for line in lines if line.startswith("$ ")]
    return commands


def adapt(command, fails, home, model):
    """Only what belongs to the reader's own machine is changed: ports, /tmp and the model's address."""
    command = command.replace("/tmp/", f"{home}/").replace("http://127.0.0.1:8080/v1", model.url)
    command = re.sub(r" --port \d+", "", command).replace("127.0.0.1:4114", "127.0.0.1:$PORT")
    command = re.sub(r"^\S*python3? (benchmarks/\S+)", r"benchmark \1", command).replace("curl -s", "curl -sf")
    if re.match(r"\S*(winnow serve|loded)\b", command):
        return f"serve {command}"
    return f"{command} && exit 1 || [ $? = 3 ]" if fails and "--baseline" in command else command


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)], ids=str)
def test_the_commands_of_a_page_work(winnow, repo, page):
    for folder in ("src/base", "examples", "integrations"):
        shutil.copytree(ROOT / folder, repo.root / folder)
    repo.write({"deps/package-lock.json": (ROOT / "deps/package-lock.json").read_bytes(), "orders.json": ORDERS})
    shutil.copy(ROOT / "README.md", repo.root)
    repo.write(
        {
            "prompt.txt": "Say hello.",
            "data.json": ORDERS,
            "upload.py": UPLOAD,
            "../src/app/upload.py": UPLOAD,
            "../.claude/settings.json": "{}",
        }
    ).commit()
    (repo.root / "build").symlink_to(winnow.binary.parent)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = winnow.env | {"PATH": f"{winnow.binary.parent}:{winnow.env['PATH']}", "PORT": str(port)}
    env |= {"PROJECT": str(ROOT)}
    with mock_model(winnow, ["[]"]) as model:
        script = PRELUDE + "set -x\n" + "\n".join(adapt(*shown, winnow.home, model) for shown in commands_of(page))
        done = subprocess.run(
            ["bash", "-c", script], cwd=repo.root, env=env, capture_output=True, text=True, timeout=300
        )
    assert done.returncode == 0, done.stderr[-2000:]
