"""What the benchmarks share: the built program, a work folder and pip. It needs only Python's own library."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WINNOW = Path(os.environ.get("WINNOW", ROOT / "build/winnow"))


def ask(root: Path, data_dir: str, subject: str, *arguments: str) -> str:
    """What a code command prints about a query or a name."""
    command = [str(WINNOW), *arguments, "-", "--repo", str(root), "--data-dir", data_dir]
    return subprocess.check_output(command, input=subject.encode()).decode()


def default_budget(command: str) -> int:
    usage = subprocess.check_output([WINNOW, command, "--help"], text=True)
    return int(re.findall(r"--budget N .*?\(default:\s+(\d+)\)", usage, re.DOTALL)[0])


def pip(*arguments: str | Path, python: str | Path = sys.executable) -> None:
    command = [python, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]
    subprocess.run(command, check=True, stdout=sys.stderr)


def work_folder(description: str | None) -> Path:
    """The script's one argument."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("work", type=Path, help="a folder for downloads and generated files")
    work: Path = parser.parse_args().work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    return work
