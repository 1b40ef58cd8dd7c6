"""Counting tokens on one core, beside the fastest peers. Every run is a new process, so no piece is cached. winnow is
timed as a whole process that reads its files; a peer is timed only while it counts. Fails if the counts differ."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

from common import WINNOW, pip, work_folder
from data_corpus import fetch_file
from measure import Command, Result, measure, print_results
from tokens_common import peer_command

RUNS = 6
DJANGO = "5.2"
GIGATOKEN = [
    "gigatoken==0.10.0",
    "awkward==2.15.1",
    "awkward_cpp==59",
    "fsspec==2026.9.0",
    "importlib_metadata==10.2.0",
    "numpy==2.4.6",
    "packaging==26.4",
    "zipp==4.1.2",
]
JSON_FILES = {
    "vega-datasets@3.2.1": ["data/earthquakes.json", "data/flights-20k.json", "data/football.json", "data/movies.json"],
    "world-countries@5.1.0": ["countries.json"],
    "netlify-cli@17.38.1": ["npm-shrinkwrap.json"],
}
NO_TOKENSIM = (
    "its package could not be had from PyPI or crates.io. gigatoken stands in: "
    "tokensim's README reports the two as level with cold caches"
)


def django_files(work: Path, suffix: str) -> list[Path]:
    folder = work / f"django-{DJANGO}-wheel"
    if not folder.exists():
        pip("download", "--only-binary=:all:", "--no-deps", "--dest", work, f"django=={DJANGO}")
        with zipfile.ZipFile(next(work.glob(f"[Dd]jango-{DJANGO}-*.whl"))) as wheel:
            wheel.extractall(folder)
    return sorted(folder.rglob(f"*{suffix}"))


def install_gigatoken(work: Path) -> Path | None:
    folder = work / GIGATOKEN[0].replace("==", "-")
    try:
        if not folder.exists():
            pip("install", "--only-binary=:all:", "--no-deps", "--target", folder, *GIGATOKEN)
    except subprocess.CalledProcessError:
        return None
    return folder


def compare(files: list[Path], gigatoken: Path | None) -> list[Result]:
    commands = [
        Command("winnow, whole process", [WINNOW, "tokens", "--json", *files], one_core=True),
        peer_command("tiktoken", files),
        *([peer_command("gigatoken", files, gigatoken)] if gigatoken else []),
    ]
    ours, *peers = measure(commands, RUNS)
    total = json.loads(ours.output)["tokens"]
    for peer in peers:
        if int(peer.output) != total:
            sys.exit(f"winnow counts {total} tokens, and {peer.name} {peer.output}")
    return [ours, *peers]


def main() -> None:
    work = work_folder(__doc__)
    gigatoken = install_gigatoken(work)
    code = django_files(work, ".py")
    joined = work / "django-joined.py"
    joined.write_bytes(b"".join(path.read_bytes() for path in code))
    corpora = {
        f"Code: Django {DJANGO}'s Python, joined": [joined],
        "JSON": [fetch_file(package, member, work) for package, members in JSON_FILES.items() for member in members],
        "The same code, where only winnow is timed for opening each file": code,
        f"Many scripts: Django {DJANGO}'s translations": django_files(work, ".po"),
    }
    cases = {}
    for name, files in corpora.items():
        megabytes = sum(path.stat().st_size for path in files) / 1e6
        cases[f"{name}, {len(files):,} file{'s' * (len(files) > 1)}, {megabytes:.1f} MB"] = compare(files, gigatoken)
    missing = {"tokensim": NO_TOKENSIM} | ({} if gigatoken else {"gigatoken": "pip could not install it"})
    print_results(cases, missing)


if __name__ == "__main__":
    main()
