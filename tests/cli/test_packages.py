"""make install, and each package, made from the build under test and run outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tarfile

import pytest
from conftest import BINARY, ROOT
from guidance_support import serving

# The make that runs the tests keeps its jobs to itself. Its variables are in the environment too.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL")}


def run(*command, status=0, cwd=None, **env):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=ENVIRONMENT | env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def make(*words, **options):
    out = BINARY.parent.relative_to(ROOT)
    sanitize = ["SANITIZE=1"] if out.name == "sanitize" else []
    return run("make", f"OUT={out}", *sanitize, *words, cwd=ROOT, **options)


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_symlink() or path.is_file()}


def check_it_works(winnow, prefix):
    winnow.binary = prefix / "bin/winnow"
    project = winnow.home / "project"
    project.mkdir()
    (project / "tea.py").write_text("def brew_tea():\n    pass\n")
    (project / "rows.jsonl").write_text("".join(f'{{"identifier": {n}, "colour": "red"}}\n' for n in range(200)))
    example = prefix / "share/winnow/examples/guidance"
    assert "def brew_tea" in winnow.text("context", "brew_tea", cwd=project)
    assert winnow.json("select", project / "rows.jsonl")["summary"]["selected_files"] == 1
    assert winnow.json("bench", "--package", example, "--asks", example / "asks.md", "--ghost", "none")["ok"]
    with serving(winnow) as server, server.open("/") as page:
        assert b"<html" in page.read()


def check_licences(prefix):
    text = (prefix / "share/doc/winnow/copyright").read_text()
    named = [line.split()[1] for line in (ROOT / "deps/packages.txt").read_text().splitlines() if " header " in line]
    for package in set(named) - {"libc6-dev", "libcmocka-dev", "libcurl4-openssl-dev"}:
        assert f"======== {package} " in text
    for grammar in ("tree-sitter", "tree-sitter-php", "@tree-sitter-grammars/tree-sitter-lua", "gpt-tokenizer"):
        assert f"======== {grammar}/LICENSE" in text
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text


def test_install_works_from_its_prefix_and_uninstall_leaves_only_what_was_there(winnow, tmp_path):
    place = [f"DESTDIR={tmp_path}/a stage's", "PREFIX=/opt/w"]
    prefix = tmp_path / "a stage's/opt/w"
    make("install", *place)
    assert files_under(prefix / "bin") == {"winnow"}
    assert (prefix / "share/man/man1/winnow.1").read_text() == winnow.text("manual")
    assert (prefix / "share/zsh/site-functions/_winnow").read_text() == winnow.text("completion", "zsh")
    check_it_works(winnow, prefix)
    assert "name: winnow" in (prefix / "share/winnow/integrations/skill/SKILL.md").read_text()
    shim = prefix / "share/winnow/integrations/context_selector.py"
    assert "repo_root" in run(shim, "--schema", WINNOW="", PATH=f"{prefix}/bin:{os.environ['PATH']}")
    (prefix / "bin/lode").write_text("someone else's")
    make("uninstall", *place)
    assert files_under(tmp_path / "a stage's") == {"opt/w/bin/lode"}
    assert not (prefix / "share/winnow").exists()


def test_the_old_names_are_an_opt_in_that_replaces_no_other_program(tmp_path):
    make("install", f"PREFIX={tmp_path}", "OLD_NAMES=1")
    assert files_under(tmp_path / "bin") == {"winnow", "lode", "loded", "context-control"}
    assert "Usage: lode" in run(tmp_path / "bin/lode", "--help")
    make("uninstall", f"PREFIX={tmp_path}")
    (tmp_path / "bin/lode").write_text("someone else's")
    assert "bin/lode is another program" in make("install", f"PREFIX={tmp_path}", "OLD_NAMES=1", status=2)
    assert files_under(tmp_path) == {"bin/lode"}


def test_the_debian_package_names_its_libraries_and_works(winnow, tmp_path):
    make("deb", f"DIST={tmp_path}", DPKG_DEB_COMPRESSOR_TYPE="none")
    [package] = tmp_path.glob("winnow_*.deb")
    assert winnow.text("--version") == "winnow " + run("dpkg-deb", "--field", package, "Version")
    assert "libcivetweb1" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    check_licences(tmp_path / "root/usr")
    check_it_works(winnow, tmp_path / "root/usr")


def test_the_wheel_installs_with_pip_and_runs_on_its_own_civetweb(winnow, tmp_path):
    make("wheel", f"DIST={tmp_path}")
    [wheel] = tmp_path.glob("winnow-*.whl")
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    run(sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--no-index", wheel)
    assert f"{venv}/bin/../lib/winnow/libcivetweb" in run("ldd", venv / "bin/winnow")
    check_licences(venv)
    check_it_works(winnow, venv)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="the tarball is made from a git checkout")
def test_the_tarball_holds_all_that_the_build_reads(tmp_path):
    make("dist", f"DIST={tmp_path}", "DIST_COMPRESSOR=gzip -1")
    with tarfile.open(next(tmp_path.glob("winnow-*.tar.gz"))) as tarball:
        assert {member.uid for member in tarball} == {0}
    run("tar", "-xf", tarball.name, "-C", tmp_path)
    [source] = tmp_path.glob("winnow-*/")
    assert "npm" not in run("make", "--dry-run", cwd=source)
    # Finding each grammar's headers takes a second; compiling them takes minutes.
    run("make", "token-tables", cwd=source)
    grammars = list(source.glob("deps/node_modules/**/src/parser.c"))
    assert len(grammars) >= 20
    for parser in grammars:
        for scanner in parser.parent.glob("scanner.c"):
            run("cc", "-M", "-I", parser.parent, scanner)


@pytest.mark.parametrize(
    "manager, advice",
    [
        ("apt-get", "sudo apt-get install gcc libc6-dev linux-libc-dev git make .* libcivetweb-dev "),
        ("dnf", "sudo dnf install gcc glibc-devel .* civetweb-devel "),
        ("apk", "sudo apk add gcc musl-dev linux-headers .* civetweb-dev "),
        ("brew", "brew install git make pkgconf node .* civetweb zstd "),
    ],
)
def test_a_machine_without_build_packages_is_told_what_to_install(tmp_path, manager, advice):
    for name in ("dirname", "tr", "grep", "sh", "uname"):
        (tmp_path / name).symlink_to(shutil.which(name))
    (tmp_path / manager).symlink_to(shutil.which("false"))
    assert re.search(advice, run(ROOT / "scripts/packages", "check", "build", status=1, PATH=str(tmp_path), CC="cc"))


def test_a_library_with_no_archive_is_linked_as_pkg_config_says(tmp_path):
    (tmp_path / "tea.pc").write_text(
        f"libdir={tmp_path}\nName: tea\nDescription: tea\nVersion: 1\nCflags: -I/opt/tea\nLibs: -L${{libdir}} -ltea\n"
    )

    def flags(action):
        return run(ROOT / "scripts/libraries", action, "tea", PKG_CONFIG_PATH=str(tmp_path)).strip()

    assert (flags("compile"), flags("link")) == ("-isystem /opt/tea", f"-L{tmp_path} -ltea")
    (tmp_path / "libtea.a").touch()
    assert flags("link") == f"{tmp_path}/libtea.a"
