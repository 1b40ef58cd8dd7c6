"""The code job's peers: each from its maker's own package, with telemetry off."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from common import pip

PINS = Path(__file__).parent / "peers"
CODEGRAPH = "@colbymchenry/codegraph@1.6.1"
QUIET = {"DO_NOT_TRACK": "1", "CODEGRAPH_TELEMETRY": "0", "CODEGRAPH_NO_DAEMON": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


@dataclass(frozen=True)
class Peer:
    name: str
    index: list[str | Path]  # run in the tree, like `query`
    query: list[str | Path]  # takes the question after it; empty when it has no such command
    leaves: Path  # its index
    env: dict[str, str] = field(default_factory=dict)
    languages: tuple[str, ...] = ("python", "c")

    def forget(self) -> None:
        shutil.rmtree(self.leaves, ignore_errors=True)


def install(work: Path) -> None:
    if not (work / "peers-python/bin/lode").exists():
        subprocess.run([sys.executable, "-m", "venv", work / "peers-python"], check=True)
        pip("install", "-r", PINS / "requirements.txt", python=work / "peers-python/bin/python")
    if not (work / "semble-model").exists():
        subprocess.run([work / "peers-python/bin/python", PINS / "semble_model.py", work / "semble-model"], check=False)
    if not (work / "peers-node/node_modules").exists():
        npm = ["npm", "install", "--silent", "--ignore-scripts", "--prefix"]
        subprocess.run([*npm, work / "peers-node", CODEGRAPH], check=True)


def peers_for(work: Path, root: Path) -> tuple[list[Peer], dict[str, str]]:
    """Those that can be run, and the reason for each of the others."""
    codegraph = work / "peers-node/node_modules/.bin/codegraph"
    lode: list[str | Path] = [work / "peers-python/bin/lode", "--data-dir", work / "lode-data"]
    peers = [
        Peer("codegraph", [codegraph, "init", "--yes", "."], [codegraph, "context"], root / ".codegraph", QUIET),
        Peer("lode", [*lode, "index", "."], [*lode, "context"], work / "lode-data", languages=("python",)),
    ]
    missing = {}
    model = work / "semble-model"
    if model.exists():
        search: list[str | Path] = [work / "peers-python/bin/semble", "search"]
        name = "semble, stand-in model" if (model / "stand-in").exists() else "semble"
        env = {**QUIET, "SEMBLE_MODEL_NAME": str(model), "SEMBLE_CACHE_LOCATION": str(work / "semble-data")}
        peers.append(Peer(name, [*search, "index"], search, work / "semble-data", env))
    else:
        missing["semble"] = "no embedding model could be downloaded"
    if program := shutil.which("codebase-memory-mcp"):
        index: list[str | Path] = [program, "cli", "index_repository", json.dumps({"repo_path": str(root)})]
        peers.append(
            Peer("codebase-memory-mcp", index, [], work / "cbm-data", {"CBM_CACHE_DIR": str(work / "cbm-data")})
        )
    else:
        missing["codebase-memory-mcp"] = (
            "its packages only download the program from GitHub; put it in PATH to have it run"
        )
    return peers, missing
