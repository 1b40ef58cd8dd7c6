"""What a stranger does, in a new Debian root that has only git and make. The commands are read from the pages.

`make fresh-tests` runs this on the last commit. It needs root, debootstrap and the network, and compiles three times.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from manual import ROOT, commands_of

INSTALLING = (ROOT / "docs/reference/install.md").read_text()
WAYS = dict(re.findall(r"^\| (A .*?|The .*?) \| `(.*?)` \|", INSTALLING, re.MULTILINE))
# How this machine reaches the package registries.
NETWORK_FILES = ["/etc/resolv.conf", "/etc/hosts", "/usr/local/share/ca-certificates"]
BUNDLE = "/etc/ssl/certs/ca-certificates.crt"
ENVIRONMENT = {
    "PATH": "/root/.local/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/root",
    "DEBIAN_FRONTEND": "noninteractive",
    "NODE_EXTRA_CA_CERTS": BUNDLE,
    "PIP_CERT": BUNDLE,
}
# Not chroot, inside which the kernel lets no sandbox start.
ENTER = """
mount --bind "$1" "$1"
mount -t proc proc "$1/proc"
mount --rbind /dev "$1/dev"
cd "$1"
pivot_root . mnt
umount --lazy /mnt
exec bash -exc "$2"
"""
FOUR_JOBS = """
mkdir /tmp/project && cd /tmp/project
printf 'def brew_tea():\\n    pass\\n' >tea.py
for n in $(seq 200); do echo "{\\"identifier\\": $n, \\"colour\\": \\"red\\"}"; done >rows.jsonl
examples=$(dirname "$(readlink -f "$(command -v winnow)")")/../share/winnow/examples/skills
winnow context brew_tea | grep 'def brew_tea'
winnow select rows.jsonl --verify-report | grep ' selected '
winnow bench --package "$examples" --asks "$examples/asks.md" --json | grep '"ok": *true'
winnow serve --package "$examples" >banner &
until grep -q http banner; do kill -0 $!; sleep 0.1; done
exec 3<>/dev/tcp/127.0.0.1/4114
printf 'GET / HTTP/1.0\\r\\nHost: 127.0.0.1:4114\\r\\n\\r\\n' >&3
grep '<html' <&3
"""


def run_in(root, script, offline=False):
    """As root, so sudo has nothing to do. Whatever the script leaves running ends with it."""
    namespaces = ["unshare", "--mount", "--pid", "--fork", "--kill-child", *["--net"] * offline]
    script = 'sudo() { "$@"; }\n' + script
    done = subprocess.run(
        [*namespaces, "sh", "-ec", ENTER, "sh", root, script],
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-6000:]
    return done.stdout


def copy_of(root, place):
    subprocess.run(["cp", "-a", root, place], check=True)
    return place


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    root = tmp_path_factory.mktemp("bare") / "root"
    subprocess.run(
        ["debootstrap", "--variant=minbase", "--include=git,make,ca-certificates", "bookworm", root],
        check=True,
        capture_output=True,
    )
    for path in filter(os.path.exists, NETWORK_FILES):
        subprocess.run(["cp", "-rL", "--parents", path, root], check=True)
    run_in(root, "update-ca-certificates")
    return root


@pytest.fixture(scope="module")
def built(bare, tmp_path_factory):
    """After the README's first command, with the packages made."""
    root = copy_of(bare, tmp_path_factory.mktemp("built") / "root")
    subprocess.run(["git", "clone", "-q", "--no-hardlinks", ROOT, root / "winnow"], check=True)
    assert "fs_write_atomic" in run_in(root, f"cd /winnow; {readme_commands()[0]}")
    run_in(root, "cd /winnow; apt-get install -y -qq python3-venv dpkg-dev; make dist deb wheel")
    return root


def readme_commands():
    first, second = [command for command, _ in commands_of(Path("README.md")) if command.startswith("make ")]
    return first, second


def with_packages(root, built, tmp_path):
    root = copy_of(root, tmp_path / "root")
    shutil.copytree(built / "winnow/build/dist", root / "packages")
    return root


@pytest.fixture(autouse=True)
def room(tmp_path):
    yield
    shutil.rmtree(tmp_path / "root", ignore_errors=True)


def test_every_way_to_install_is_tried_here():
    assert list(WAYS) == ["A checkout", "The Debian package", "The wheel", "A git URL", "The source tarball"]


def test_the_readmes_second_command(bare, built, tmp_path):
    """It has the build's objects, but must install every package itself."""
    root = copy_of(bare, tmp_path / "root")
    copy_of(built / "winnow", root / "winnow")
    assert " passed" in run_in(root, f"cd /winnow; {readme_commands()[1]}")


def test_a_checkout(built, tmp_path):
    root = copy_of(built, tmp_path / "root")
    run_in(root, f"cd /winnow; {WAYS['A checkout']}; mv /winnow /gone\n{FOUR_JOBS}")
    run_in(root, "mv /gone /winnow; cd /winnow; make uninstall; test ! -e /usr/local/bin/winnow")


def test_the_debian_package(bare, built, tmp_path):
    install = WAYS["The Debian package"].replace("install", "install -y")
    run_in(with_packages(bare, built, tmp_path), f"cd /packages; apt-get update -qq; {install}\n{FOUR_JOBS}")


def test_the_wheel(bare, built, tmp_path):
    script = f"cd /packages; apt-get update -qq; apt-get install -y -qq pipx; {WAYS['The wheel']}\n{FOUR_JOBS}"
    run_in(with_packages(bare, built, tmp_path), script)


def test_a_git_url(built, tmp_path):
    install = WAYS["A git URL"].replace("URL", "file://localhost/winnow")
    run_in(copy_of(built, tmp_path / "root"), f"apt-get install -y -qq pipx; {install}; rm -r /winnow\n{FOUR_JOBS}")


def test_the_source_tarball_with_no_network(built, tmp_path):
    root = with_packages(built, built, tmp_path)
    unpack = "rm -r /winnow /usr/bin/npm; cd /packages; tar -xf winnow-*.tar.gz; cd winnow-*/"
    run_in(root, f"{unpack}; {WAYS['The source tarball']}", offline=True)
    run_in(root, FOUR_JOBS)
