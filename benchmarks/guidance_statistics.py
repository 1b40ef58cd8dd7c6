"""Holds winnow's intervals and its paired test to simulated selectors whose true rates are known.

    python3 benchmarks/guidance_statistics.py [--runs N] [--pairs N]

Each simulated run is written as a stored run, and the built program reads it. With one trial an ask is right or wrong.
With five, each ask has a rate of its own, drawn from a beta distribution round the true one.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from common import WINNOW

RATES = (0.2, 0.35, 0.5, 0.65, 0.8)
CONCENTRATION = 2


def draw_asks(chance: random.Random, count: int, rate: float) -> list[float]:
    return [chance.betavariate(rate * CONCENTRATION, (1 - rate) * CONCENTRATION) for _ in range(count)]


def write_run(path: Path, chance: random.Random, rates: list[float], trials: int) -> None:
    asks = [{"ask": str(n), "expected": ["a"]} for n in range(len(rates))]
    header = {
        "format": "winnow-run",
        "version": 1,
        "trials": trials,
        "items": [{"id": "a", "fit": "whole"}],
        "asks": asks,
    }
    outcomes = ('"status":"empty"', '"status":"answered","ids":["a"]')
    lines = (
        f'{{"ask":{n},"trial":{trial},{outcomes[chance.random() < rate]}}}\n'
        for n, rate in enumerate(rates)
        for trial in range(trials)
    )
    path.write_text(json.dumps(header) + "\n" + "".join(lines))


def ask(folder: Path, *words: str) -> Any:
    return json.loads(subprocess.check_output([str(WINNOW), *words, "--json", "--data-dir", str(folder.parent)]))


def coverage(folder: Path, chance: random.Random, count: int, trials: int, rate: float, runs: int) -> float:
    for n in range(1, runs + 1):
        write_run(folder / f"{n}-0.jsonl", chance, draw_asks(chance, count, rate), trials)
    return (
        sum(1 for run in ask(folder, "runs", "--all")["runs"] if run["match"]["low"] <= rate <= run["match"]["high"])
        / runs
    )


def false_alarms(folder: Path, chance: random.Random, count: int, trials: int, pairs: int) -> float:
    alarms = 0
    paths = [folder.parent / name for name in ("a.jsonl", "b.jsonl")]
    for pair in range(pairs):
        rates = draw_asks(chance, count, RATES[pair % len(RATES)])
        for path in paths:
            write_run(path, chance, rates, trials)
        alarms += ask(folder, "compare", *map(str, paths))["verdict"] in ("better", "worse")
    return alarms / pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=2000, help="for each rate")
    parser.add_argument("--pairs", type=int, default=400)
    args = parser.parse_args()
    chance = random.Random(1)
    print("asks  trials  coverage at", *RATES, " differences with itself")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "runs"
        folder.mkdir()
        for count, trials in ((30, 1), (30, 5), (100, 1), (100, 5)):
            covered = [f"{coverage(folder, chance, count, trials, rate, args.runs):.1%}" for rate in RATES]
            print(
                f"{count:4}  {trials:6} ",
                *covered,
                f" {false_alarms(folder, chance, count, trials, args.pairs):.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
