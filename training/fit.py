"""Fits the models of ranking to the features that extract.py kept in WORK, and writes them as a table of C.

With --each-left-out it writes no table, but builds in WORK/programs a winnow for each repository of the public sets,
fitted without that repository. judge.py measures those.
"""

import argparse
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from linear import Columns, Contests, Numbers, columns_for, fit, yes_or_no
from measured import INPUTS_PER_FEATURE, Choice, Measured, features, read_all_measured
from numpy.typing import NDArray
from scipy.special import softmax
from tasks import ROOT, SET_KINDS, slug

TABLE = ROOT / "src/code/search/fitted/models.c"

RIVALS_FROM_HISTORY = 30
SHARE_WITHOUT_HISTORY = 0.25
PENALTY = 50
# How firmly the second fit is held to the first. There are more real questions than reports.
PENALTY_IF_SHORT, PENALTY_IF_LONG = 40, 15
PRESENCE_PENALTY = 5
# What a task from history counts next to a real one, in judging presence.
PRESENCE_OF_HISTORY = 0.1
# Of the real queries, so many are called weak.
WEAK_IF_SHORT, WEAK_IF_LONG = 0.035, 0.003
# Most real queries are about something that is there, so the others count less towards a probability.
CALIBRATION_OF_ABSENT = 0.15
# The public sets are all libraries, where a file's name says more than in an application. History keeps that in check.
CALIBRATED_FROM_HISTORY = 1000
CALIBRATED_RIVALS = 10
SHARE_MAX = 0.98  # as in stages/score.c


def usable_inputs(levels: tuple[str, ...], *, for_presence: bool = False) -> tuple[list[int], list[int]]:
    """With their directions. Whether something is present depends on neither its rivals, its history nor its kind."""
    numbers, directions = [], []
    for number, feature in enumerate(features()):
        if feature.level not in levels or (for_presence and feature.part in ("history", "prior")):
            continue
        # That a file has some type, or some long function, among its hits says nothing of the file.
        if feature.level == "symbol" and not feature.direction and "file" in levels:
            continue
        for offset in range(INPUTS_PER_FEATURE if feature.is_relative and not for_presence else 1):
            numbers.append(INPUTS_PER_FEATURE * number + offset)
            directions.append(feature.direction)
    return numbers, directions


def as_in_any_clone(choices: list[Choice], most: int | None = None) -> list[Choice]:
    """Takes the history from some, so that the models also suit a shallow clone."""
    rng = np.random.default_rng(0)
    is_kept = np.repeat([feature.part != "history" for feature in features()], INPUTS_PER_FEATURE)
    thinned = []
    for choice in choices:
        inputs = choice.inputs[:most] * (is_kept | (rng.random() >= SHARE_WITHOUT_HISTORY))
        thinned.append(Choice(choice.task, inputs, choice.is_right[:most]))
    return thinned


def only_code(choice: Choice) -> Choice:
    """The questions' labels name only code, so they do not say that a document is wrong."""
    number = [feature.name for feature in features()].index("is_no_code")
    is_kept = (choice.inputs[:, INPUTS_PER_FEATURE * number] == 0) | choice.is_right
    return Choice(choice.task, choice.inputs[is_kept], choice.is_right[is_kept])


@dataclass
class Ranker:
    """A model that orders rivals, as far as history can fit it."""

    columns: Columns
    weights: Numbers

    def adapted(self, real: list[Choice], penalty: float) -> Numbers:
        if not any(choice.is_right.any() for choice in real):
            return self.weights
        contests = Contests(real)
        return fit(contests.rows, self.columns, contests.loss, self.weights, penalty)


def fit_ranker(choices: list[Choice], levels: tuple[str, ...]) -> Ranker:
    contests = Contests(choices)
    columns = columns_for(contests.rows, *usable_inputs(levels))
    return Ranker(columns, fit(contests.rows, columns, contests.loss, np.zeros(contests.rows.shape[1]), PENALTY))


def with_bias(rows: list[NDArray[np.float32]]) -> NDArray[np.float32]:
    return np.column_stack([rows, np.ones(len(rows))]).astype(np.float32)


def fit_logistic(rows: NDArray[np.float32], columns: Columns, answers: list[bool], weights: list[float]) -> Numbers:
    """The last of `rows`' columns is 1, and its weight is the bias."""
    columns = Columns([*columns.numbers, rows.shape[1] - 1], [*columns.directions, 0], np.append(columns.spreads, 0.05))
    means = np.append(rows[:, :-1].mean(axis=0), 0).astype(np.float32)
    loss = yes_or_no(np.array(answers), np.array(weights))
    fitted = fit(rows - means, columns, loss, np.zeros(rows.shape[1]), PRESENCE_PENALTY)
    fitted[-1] -= fitted @ means
    return fitted


def best_rows(tasks: list[Measured], files: Numbers) -> NDArray[np.float32]:
    return with_bias([each.files.inputs[np.argmax(each.files.inputs @ files)] for each in tasks])


def fit_presence(real: list[Measured], from_history: list[Measured], files: Numbers) -> Numbers:
    rows = best_rows(real + from_history, files)
    columns = columns_for(rows, *usable_inputs(("query", "file", "symbol"), for_presence=True))
    answers = [bool(each.files.task.files) for each in real + from_history]
    return fit_logistic(rows, columns, answers, [1.0] * len(real) + [PRESENCE_OF_HISTORY] * len(from_history))


def calibrate(tasks: list[Measured], files: Numbers, presence: Numbers) -> Numbers:
    rows, answers, weights = [], [], []
    for each, present in zip(tasks, best_rows(tasks, files) @ presence, strict=True):
        task = each.files.task
        weight = 1 if task.files else CALIBRATION_OF_ABSENT
        shares = SHARE_MAX * softmax(each.files.inputs @ files)
        for rival in np.argsort(-shares)[:CALIBRATED_RIVALS]:
            rows.append(np.array([np.log(shares[rival] / (1 - shares[rival])), present], np.float32))
            answers.append(bool(each.files.is_right[rival]))
            weights.append(weight)
    return fit_logistic(with_bias(rows), columns_for(with_bias(rows), [0, 1], [1, 1]), answers, weights)


class Fitter:
    """Fits the models for short queries, or for long ones."""

    def __init__(self, measured: list[Measured], *, is_long: bool) -> None:
        self.is_long = is_long
        own = [each for each in measured if each.is_long == is_long]
        self.real = [each for each in own if each.files.task.kind in SET_KINDS]
        from_history = [each for each in own if each.files.task.kind not in SET_KINDS]
        shared = {each.files.task.repo for each in self.real} & {each.files.task.repo for each in from_history}
        if shared:
            raise SystemExit(f"these are judged, so they cannot be in repositories.tsv: {', '.join(sorted(shared))}")

        files = as_in_any_clone([each.files for each in from_history], RIVALS_FROM_HISTORY)
        self.files = fit_ranker(files, ("file", "symbol"))
        self.symbols = fit_ranker([hits for each in from_history for hits in each.hits], ("symbol",))
        # Only these kinds have absent counterparts.
        kinds = ("doc", "absent doc", "message", "absent message")
        self.for_presence = [each for each in from_history if each.files.task.kind in kinds]
        self.for_calibration = from_history[:: len(from_history) // CALIBRATED_FROM_HISTORY + 1]

    def table(self, left_out: str | None) -> str:
        real = [each for each in self.real if left_out not in (each.files.task.repo, each.files.task.borrowed_from)]
        penalty = PENALTY_IF_LONG if self.is_long else PENALTY_IF_SHORT
        choices = [each.files if self.is_long else only_code(each.files) for each in real]
        files = self.files.adapted(as_in_any_clone(choices), penalty)
        symbols = self.symbols.adapted([hits for each in real for hits in each.hits], penalty)
        presence = fit_presence(real, self.for_presence, files)
        presences = best_rows(real, files) @ presence
        of_present = presences[[bool(each.files.task.files) for each in real]]
        weak_below = np.quantile(of_present, WEAK_IF_LONG if self.is_long else WEAK_IF_SHORT)
        constants = [presence[-1], weak_below, *calibrate(real + self.for_calibration, files, presence)]
        return as_c("LONG" if self.is_long else "SHORT", [files, symbols, presence[:-1]], constants)


def as_c(kind: str, models: list[Numbers], constants: list[float]) -> str:
    lines = [f"static const FittedRow ROWS_FOR_{kind}[] = {{"]
    for number, feature in enumerate(features()):
        pairs = (model.reshape(-1, INPUTS_PER_FEATURE)[number].round(3) + 0.0 for model in models)
        weights = ", ".join(f"{{{value:6.3f}F, {share:6.3f}F}}" for value, share in pairs)
        lines.append(f"""    {{{f'"{feature.name}",':24} {{{weights}}}}},""")
    names = ("presence_bias", "weak_below", "of_share", "of_presence", "of_one")
    lines += ["};", "", f"const Fitted FITTED_FOR_{kind} = {{", f"    .rows = ROWS_FOR_{kind},"]
    lines.append(f"    .row_count = {len(features())},")
    lines += [f"    .{name} = {value:.3f}," for name, value in zip(names, constants, strict=True)]
    return "\n".join([*lines, "};", ""])


def source(fitters: list[Fitter], left_out: str | None) -> str:
    head = '/* Generated by training/fit.py: do not edit. */\n#include "code/search/fitted/models.h"\n'
    return "\n".join([head, "// clang-format off", *(fitter.table(left_out) for fitter in fitters)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("--each-left-out", action="store_true")
    args = parser.parse_args()
    measured = read_all_measured(args.work)
    fitters = [Fitter(measured, is_long=False), Fitter(measured, is_long=True)]
    if not args.each_left_out:
        TABLE.write_text(source(fitters, left_out=None))
        return

    programs = []
    for repo in sorted({each.files.task.repo for fitter in fitters for each in fitter.real}):
        folder = args.work.resolve() / "programs" / slug(repo)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "models.c").write_text(source(fitters, left_out=repo))
        programs.append(folder / "refitted-winnow")
    subprocess.run(["make", "--silent", "-C", ROOT, *programs], check=True)


if __name__ == "__main__":
    main()
