"""DuckDB as a peer of `winnow query`."""

import subprocess
import sys
from pathlib import Path

from common import pip

PEERS = Path(__file__).parent / "peers"


def duckdb_command(work: Path) -> list[str | Path]:
    """The start of a command for peers/query_peer.py, whose packages are installed on first use."""
    python = work / "duckdb-python/bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", work / "duckdb-python"], check=True)
    pip("install", "-r", PEERS / "query-requirements.txt", python=python)
    return [python, PEERS / "query_peer.py"]
