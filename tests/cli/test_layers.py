"""scripts/check-layers, on small trees."""

import subprocess

import pytest
from conftest import ROOT

SOUND = {
    "base/str.h": "#include <string.h>\n",
    "os/env.c": '#include <uv.h>\n#include "base/str.h"\nchar *home(void) { return getenv("HOME"); }\n',
    "code/walk.c": '#include "code/walk.h"\n#include <sqlite3.h>\n#include "code/listing.h"\n',
    "code/listing.h": '#include "base/str.h"\n',
}


def check(folder, files):
    for name, text in (SOUND | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return subprocess.run([ROOT / "scripts/check-layers", folder], capture_output=True, text=True)


def test_a_sound_tree_passes(tmp_path):
    done = check(tmp_path, {})
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("name", "line", "reason"),
    [
        ("base/buf.c", '#include "os/env.h"', "base/ may include only"),
        ("data/read.c", '#include "code/walk.h"', "data/ may include only"),
        ("code/listing.c", '#include "code/walk.h"', "include each other"),
        ("code/search/rank.c", '#include "code/index/store.h"', "only through corpus/"),
        ("code/tree.c", "#include <unistd.h>", "only ISO C"),
        ("code/tree.c", "#include <uv.h>", "only ISO C"),
        ("code/tree.c", '#include "os/native.h"', "only os/"),
        ("code/tree.c", "#define _GNU_SOURCE", "only os/"),
        ("os/fs.c", 'char *home = getenv("HOME");', "read the environment"),
        ("os/fs.c", "int child = fork();", "start a process"),
    ],
)
def test_each_breach_is_named(tmp_path, name, line, reason):
    done = check(tmp_path, {name: line + "\n"})
    assert done.returncode == 1 and reason in done.stderr and name.removesuffix(".c") in done.stderr
