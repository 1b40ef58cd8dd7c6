"""Wall time of a whole `winnow select --verify-report` with no cache, beside the time that tiktoken takes only to count
the raw file, already loaded. Medians of interleaved runs."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from data_corpus import argument_parser, load_samples
from tokens_common import WINNOW, children_seconds, load_tiktoken


def time_select(path: Path, data_dir: str, *flags: str) -> float:
    started = time.perf_counter()
    subprocess.run([WINNOW, "select", "--data-dir", data_dir, *flags, path], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--files", nargs="+", default=["cars.json", "flights-20k.json", "zipcodes.csv"])
    parser.add_argument("--runs", type=int, default=15)
    arguments = parser.parse_args()
    paths = {sample.name: sample.path for sample in load_samples(arguments.baselines, arguments.corpus)}
    encode = load_tiktoken("o200k_base").encode_ordinary
    print(f"{'ms':20}{'bytes':>10}{'select, verified':>18}{'its CPU':>10}{'again, cached':>15}{'tiktoken count':>16}")
    for name in arguments.files:
        text = paths[name].read_bytes().decode()
        cold, cpu, cached, counting = [], [], [], []
        for _ in range(arguments.runs):
            with tempfile.TemporaryDirectory() as data_dir:
                started = children_seconds()
                cold.append(time_select(paths[name], data_dir, "--verify-report"))
                cpu.append(children_seconds() - started)
                cached.append(time_select(paths[name], data_dir))
            started = time.perf_counter()
            encode(text)
            counting.append(time.perf_counter() - started)
        first, own, again, theirs = (1000 * statistics.median(times) for times in (cold, cpu, cached, counting))
        print(f"{name:20}{paths[name].stat().st_size:>10}{first:>18.1f}{own:>10.1f}{again:>15.1f}{theirs:>16.1f}")


if __name__ == "__main__":
    main()
