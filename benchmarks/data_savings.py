"""Tokens saved on an evaluation set, beside its baselines. Every sidecar is recounted with tiktoken, restored, and
compared with its source by a reader that shares no code with winnow."""

import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from common import WINNOW
from data_corpus import Sample, argument_parser, load_samples, select
from data_reader import read_exactly
from tokens_common import load_tiktoken

TIERS = ["safe", "advanced", "experimental", "best"]
BASELINES = ["toon", "upstream_safe", "upstream_advanced"]


def restores(sample: Sample, sidecar: str) -> bool:
    restored = subprocess.check_output([str(WINNOW), "restore", sidecar]).decode()
    kind = sample.path.suffix[1:]
    return bool(read_exactly(restored, kind) == read_exactly(sample.path.read_bytes().decode("utf-8-sig"), kind))


def measure(samples: list[Sample], tier: str) -> tuple[list[tuple[int, str]], list[str]]:
    """Each file's cost and format, and what was found wrong."""
    encode = load_tiktoken("o200k_base").encode_ordinary
    costs, faults = [], []
    with tempfile.TemporaryDirectory() as data_dir:
        results = select([sample.path for sample in samples], data_dir, "--candidate-tier", tier)
        for sample, result in zip(samples, results, strict=True):
            tokens = len(encode(Path(result["read_path"]).read_bytes().decode()))
            costs.append((tokens, result["selected_format"] if result["selected"] else "raw"))
            if tokens != result["selected_tokens" if result["selected"] else "raw_tokens"]:
                faults.append(f"{sample.name} ({tier}): the report's count is not tiktoken's")
            if result["selected"] and not restores(sample, result["read_path"]):
                faults.append(f"{sample.name} ({tier}): does not restore to its source")
    return costs, faults


def print_row(name: str, tokens: Counter[str], tail: str = "") -> None:
    saved = "".join(
        f"{100 * (1 - tokens[column] / tokens['raw']):>{len(column) + 3}.1f}" for column in BASELINES + TIERS
    )
    print(f"{name:40}{tokens['raw']:>9}{saved}  {tail}".rstrip())


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--files", action="store_true", help="print a row for each file too")
    arguments = parser.parse_args()
    samples = load_samples(arguments.baselines, arguments.corpus)
    measured = {tier: measure(samples, tier) for tier in TIERS}
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    print(f"{'percent of o200k_base tokens saved':40}{'raw':>9}" + "".join(f"   {name}" for name in BASELINES + TIERS))
    for index, sample in enumerate(samples):
        tokens = Counter({column: int(sample.baseline[column]) for column in ["raw", *BASELINES]})
        tokens.update({tier: measured[tier][0][index][0] for tier in TIERS})
        totals[sample.group].update(tokens)
        if arguments.files:
            print_row(sample.name, tokens, measured["best"][0][index][1])
    for group, tokens in totals.items():
        print_row(group, tokens)
    print_row(f"all {len(samples)} files", sum(totals.values(), Counter()))
    faults = [fault for _, found in measured.values() for fault in found]
    sidecars = sum(form != "raw" for costs, _ in measured.values() for _, form in costs)
    print(*faults, f"{sidecars} sidecars recounted, restored and compared: {len(faults)} faults", sep="\n")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
