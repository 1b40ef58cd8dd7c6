"""The evaluation files named in a baselines.tsv, fetched with npm on first use."""

import argparse
import csv
import json
import re
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import ROOT, WINNOW

CELL = re.compile(r"(?P<package>@?[^@]+@[^/]+)/(?P<member>\S+)(?: \((?P<cut>.+)\))?")


@dataclass(frozen=True)
class Sample:
    name: str
    path: Path
    group: str
    baseline: dict[str, str]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("baselines", type=Path, help="the evaluation set's baselines.tsv")
    parser.add_argument("--corpus", type=Path, default=ROOT / "build/data-corpus", help="where its files are kept")
    return parser


def read_member(package: str, member: str, folder: Path) -> bytes:
    archive = folder / (package.lstrip("@").replace("/", "-").replace("@", "-") + ".tgz")
    if not archive.exists():
        subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(archive) as tar:
        file = tar.extractfile(f"package/{member}")
        assert file is not None
        return file.read()


def cut_out(data: bytes, how: str) -> bytes:
    """A part of a file: '.KEY, minified' or 'examples of NAME, indent N'."""
    whole = json.loads(data)
    if found := re.fullmatch(r"\.(\w+), minified", how):
        return json.dumps(whole[found[1]], ensure_ascii=False, separators=(",", ":")).encode()
    if found := re.fullmatch(r"(\w+) of (\w+), indent (\d)", how):
        entry = next(entry for entry in whole if entry["name"] == found[2])
        return json.dumps(entry[found[1]], ensure_ascii=False, indent=int(found[3])).encode()
    raise ValueError(f"unknown cut: {how}")


def fetch_file(package: str, member: str, folder: Path, cut: str | None = None) -> Path:
    """A file of an npm package, kept under `folder`."""
    path = folder / package / member
    if not path.exists():
        data = read_member(package, member, folder)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cut_out(data, cut) if cut else data)
    return path


def load_samples(baselines: Path, folder: Path) -> list[Sample]:
    samples = []
    folder.mkdir(parents=True, exist_ok=True)
    with baselines.open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            cell = CELL.fullmatch(row["file"])
            if not cell or row["file"].startswith("#"):
                continue
            path = fetch_file(cell["package"], cell["member"], folder, cell["cut"])
            if path.stat().st_size != int(row["bytes"]):
                raise ValueError(f"{path} is not the file that the baselines were measured on")
            is_vega = cell["package"].startswith("vega-datasets")
            group = "nested" if not is_vega else "vega JSON" if path.suffix == ".json" else "vega CSV/TSV"
            samples.append(Sample(path.name if is_vega else cell["package"], path.resolve(), group, row))
    return samples


def select(paths: list[Path], data_dir: str, *flags: str) -> list[dict[str, Any]]:
    """The results of one verified `winnow select`."""
    command = [str(WINNOW), "select", "--json", "--verify-report", "--data-dir", data_dir, *flags, *map(str, paths)]
    results: list[dict[str, Any]] = json.loads(subprocess.check_output(command))["results"]
    return results
