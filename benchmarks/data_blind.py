"""Whether a model answers as well from sidecars as from the files themselves.

`prepare` writes the same questions into two folders, one with ten real files and one with their sidecars, and keeps
the computed answers apart. Give each folder to a reader that sees nothing else and runs no code, then `score` the
answers that it writes. In two of the files, a fifth of the records have had a key moved to their end."""

import argparse
import csv
import io
import itertools
import json
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import ROOT
from data_corpus import fetch_file, select
from tokens_common import load_tiktoken

TOKENS_MAX = 15_000
LINE_MAX = 2_000
VALUE_MAX = 70  # characters: a longer answer would test copying, not finding
QUESTIONS_PER_FILE = 15
MATCHES_MAX = 8
WIDE = 40
MOVED_SHARE = 0.2
VEGA = "vega-datasets@3.2.1"
INSTRUCTIONS = """Answer each question from the file that it names. Read the files; run no code and use no search.
Write one JSON object, with each question's id as a key. A value is the JSON value that was asked for.
A field is written as a path: "a" > "b" is the key b inside the key a.
"""

Keys = tuple[str, ...]
Fields = dict[Keys, Any]


@dataclass(frozen=True)
class Source:
    name: str
    package: str
    member: str
    cut: str | None = None  # as in baselines.tsv
    within: str | None = None  # the key that holds the records
    part: str | None = None  # the key of each record that stands for it, where a whole one is too long
    skip: int = 0
    omit: Keys = ()  # keys that would make a line too long
    moves_keys: bool = False


SOURCES = [
    Source("budget.json", VEGA, "data/budget.json"),
    Source("countries.json", "world-countries@5.1.0", "countries.json", skip=12, omit=("altSpellings", "demonyms")),
    Source(
        "issues.json",
        "@octokit/webhooks-examples@7.6.1",
        "api.github.com/index.json",
        cut="examples of issues, indent 2",
        part="issue",
        skip=15,
        omit=("milestone", "assignees"),
    ),
    Source("earthquakes.json", VEGA, "data/earthquakes.json", within="features", moves_keys=True),
    Source("packages.json", "netlify-cli@17.38.1", "npm-shrinkwrap.json", within="packages", skip=1),
    Source("headers.json", "@mdn/browser-compat-data@8.1.9", "data.json", cut=".http, minified", within="headers"),
    Source("emoji.json", "emojibase-data@17.0.0", "en/data.json"),
    Source("mime.json", "mime-db@1.54.0", "db.json"),
    Source("movies.json", VEGA, "data/movies.json", moves_keys=True),
    Source("birdstrikes.csv", VEGA, "data/birdstrikes.csv"),
]


@dataclass(frozen=True)
class Record:
    name: str  # how a question points at it
    fields: Fields


@dataclass(frozen=True)
class Question:
    kind: str
    text: str
    answer: Any


def dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def load_records(source: Source, corpus: Path) -> Any:
    text = fetch_file(source.package, source.member, corpus, source.cut).read_text()
    if source.name.endswith(".csv"):
        return list(csv.DictReader(io.StringIO(text)))
    records = json.loads(text)[source.within] if source.within else json.loads(text)
    if isinstance(records, dict):
        return dict(list(records.items())[source.skip :])
    parts = [record[source.part] if source.part else record for record in records[source.skip :]]
    return [{key: value for key, value in part.items() if key not in source.omit} for part in parts]


def with_a_key_moved(record: dict[str, Any], chance: random.Random) -> dict[str, Any]:
    """In each of its objects. Published files are mostly tidy, where logs from several writers are not."""
    members = [
        (key, with_a_key_moved(value, chance) if isinstance(value, dict) else value) for key, value in record.items()
    ]
    members.append(members.pop(chance.randrange(len(members))))
    return dict(members)


def first(records: Any, count: int) -> Any:
    return dict(itertools.islice(records.items(), count)) if isinstance(records, dict) else records[:count]


def as_file(source: Source, records: Any) -> str:
    """JSON has a record on each line, or is indented where such a line would be too long."""
    if source.name.endswith(".csv"):
        out = io.StringIO()
        csv.writer(out, lineterminator="\n").writerows([records[0], *(record.values() for record in records)])
        return out.getvalue()
    if isinstance(records, dict):
        text = "{\n" + ",\n".join(f"{dump(key)}: {dump(record)}" for key, record in records.items()) + "\n}\n"
    else:
        text = "[\n" + ",\n".join(map(dump, records)) + "\n]\n"
    return text if longest_line(text) <= LINE_MAX else json.dumps(records, ensure_ascii=False, indent=1) + "\n"


def longest_line(text: str) -> int:
    return max(map(len, text.splitlines()))


def cut_to_size(source: Source, records: Any, count_tokens: Callable[[str], int]) -> Any:
    low, high = 1, min(len(records), 1000)
    while low < high:
        middle = (low + high + 1) // 2
        if count_tokens(as_file(source, first(records, middle))) <= TOKENS_MAX:
            low = middle
        else:
            high = middle - 1
    return first(records, low)


def leaves(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from leaves(inner, (*keys, key))
    else:
        yield keys, value


def spell(keys: Keys) -> str:
    return " > ".join(map(dump, keys))


def is_short(value: Any) -> bool:
    return len(dump(value)) <= VALUE_MAX


def name_records(records: Any) -> list[Record]:
    """By key, else by the first field that tells a record from all others, else by position."""
    if isinstance(records, dict):
        return [Record(f"the entry {dump(key)}", dict(leaves(record))) for key, record in records.items()]
    rows = [dict(leaves(record)) for record in records]
    uses = Counter((keys, dump(value)) for row in rows for keys, value in row.items())
    named = []
    for number, row in enumerate(rows, 1):
        own = [
            keys
            for keys, value in row.items()
            if uses[keys, dump(value)] == 1 and type(value) in (str, int) and value != "" and is_short(value)
        ]
        if own:
            named.append(Record(f"the record whose {spell(own[0])} is {dump(row[own[0]])}", row))
        else:
            named.append(Record(f"record number {number} (the first is 1)" if number <= 20 else "", row))
    return named


def field_uses(records: list[Record]) -> Counter[Keys]:
    return Counter(keys for record in records for keys in record.fields)


def ask_value(kind: str, record: Record, keys: Keys) -> Iterator[Question]:
    value = record.fields[keys]
    if record.name and spell(keys) not in record.name and is_short(value) and value not in (None, ""):
        yield Question(kind, f"In {record.name}, what is {spell(keys)}?", value)


def lookups(records: list[Record]) -> Iterator[Question]:
    for record in records:
        for keys in record.fields:
            yield from ask_value("lookup", record, keys)


def late_columns(records: list[Record]) -> Iterator[Question]:
    """Only where a miscount would show: the value differs from both of its neighbours."""
    for record in records:
        order, values = list(record.fields), list(record.fields.values())
        for at in range(len(order) // 2, len(order) - 1):
            if len(order) >= WIDE and values[at] not in (values[at - 1], values[at + 1]):
                yield from ask_value("late column", record, order[at])


def reordered(records: list[Record]) -> Iterator[Question]:
    """Fields that a record has in another order than most records do."""
    pairs = Counter(pair for record in records for pair in itertools.combinations(record.fields, 2))
    for record in records:
        moved = [pair for pair in itertools.combinations(record.fields, 2) if pairs[pair[::-1]] > pairs[pair]]
        for keys in dict.fromkeys(later for _, later in moved):
            yield from ask_value("reordered", record, keys)


def state_of(record: Record, keys: Keys) -> str | None:
    """None where the path leads to an object, or through something else."""
    if keys not in record.fields:
        overlaps = any(other[: len(keys)] == keys[: len(other)] for other in record.fields)
        return None if overlaps else "absent"
    value = record.fields[keys]
    return "null" if value is None else "empty" if value in ("", [], {}) else "filled"


def presence(records: list[Record]) -> Iterator[Question]:
    for keys, uses in field_uses(records).items():
        states = [state_of(record, keys) for record in records]
        if uses * 10 < len(records) or set(states) == {"filled"}:
            continue
        for record, state in zip(records, states, strict=True):
            if record.name and state:
                choices = '"absent" (no such key), "null", "empty" ("", [] or {}) or "filled"'
                yield Question("presence", f"In {record.name}, is {spell(keys)} {choices}?", state)


def small_groups(records: list[Record]) -> Iterator[tuple[str, Keys, list[Record]]]:
    groups: dict[tuple[Keys, str], list[Record]] = {}
    for record in records:
        for keys, value in record.fields.items():
            if isinstance(value, str) and value and is_short(value):
                groups.setdefault((keys, value), []).append(record)
    for (keys, value), members in groups.items():
        if 2 <= len(members) <= MATCHES_MAX:
            yield f"whose {spell(keys)} is {dump(value)}", keys, members


def counts(records: list[Record]) -> Iterator[Question]:
    for condition, _, members in small_groups(records):
        yield Question("count", f"How many top-level records are there {condition}?", len(members))


def filters(records: list[Record]) -> Iterator[Question]:
    for condition, tested, members in small_groups(records):
        for keys in members[0].fields:
            values = [member.fields.get(keys) for member in members]
            scalars = all(type(value) in (str, int, float) and value != "" and is_short(value) for value in values)
            if keys != tested and scalars and len(members) <= 4 and len(set(values)) > 1:
                text = f"List {spell(keys)} of each top-level record {condition}, in the file's order."
                yield Question("filter", text, values)


def choose_questions(records: list[Record], chance: random.Random) -> list[Question]:
    """One of each kind in turn. Those of presence go through its answers in turn, so that no guess does well."""
    pools = []
    for make in (late_columns, reordered, presence, lookups, late_columns, counts, filters):
        pool = list(make(records))
        chance.shuffle(pool)
        if make is presence:
            states = dict.fromkeys(question.answer for question in pool)
            turns = itertools.zip_longest(*([found for found in pool if found.answer == state] for state in states))
            pool = [question for turn in turns for question in turn if question]
        pools.append(pool)
    chosen: dict[str, Question] = {}
    for question in itertools.chain.from_iterable(itertools.zip_longest(*pools)):
        if question and len(chosen) < QUESTIONS_PER_FILE:
            chosen.setdefault(question.text, question)
    return list(chosen.values())


def sidecar_of(path: Path) -> str:
    with tempfile.TemporaryDirectory() as data_dir:
        (result,) = select([path], data_dir, "--min-savings-ratio", "0")
        if not result["selected"]:
            raise ValueError(f"{path.name} has no sidecar: {result['decision']}")
        return Path(result["read_path"]).read_text()


def prepare(arguments: argparse.Namespace) -> None:
    encode = load_tiktoken("o200k_base").encode_ordinary
    raw, sidecars, key = (arguments.work.resolve() / name for name in ("raw", "sidecars", "key"))
    for folder in (raw, sidecars, key, arguments.corpus):
        folder.mkdir(parents=True, exist_ok=True)
    page = [INSTRUCTIONS]
    answers: dict[str, dict[str, Any]] = {}
    print(f"{'':18}records  fields  raw tokens  longest line  sidecar tokens  longest line")
    for source in SOURCES:
        chance = random.Random(f"{arguments.seed} {source.name}")
        cut = cut_to_size(source, load_records(source, arguments.corpus), lambda text: len(encode(text)))
        if source.moves_keys:
            cut = [with_a_key_moved(record, chance) if chance.random() < MOVED_SHARE else record for record in cut]
        text = as_file(source, cut)
        (raw / source.name).write_text(text)
        sidecar = sidecar_of(raw / source.name)
        (sidecars / source.name).write_text(sidecar)
        records = name_records(cut)
        page.append(f"\n## {source.name}\n")
        for question in choose_questions(records, chance):
            name = f"q{len(answers) + 1}"
            page.append(f"{name}. {question.text}\n")
            answers[name] = {"file": source.name, "kind": question.kind, "answer": question.answer}
        width = max(len(record.fields) for record in records)
        sizes = f"{len(encode(text)):12}{longest_line(text):14}{len(encode(sidecar)):16}{longest_line(sidecar):14}"
        print(f"{source.name:18}{len(records):7}{width:8}{sizes}")
    for folder in (raw, sidecars):
        (folder / "QUESTIONS.md").write_text("".join(page))
    (key / "answers.json").write_text(json.dumps(answers, ensure_ascii=False, indent=1))
    print(len(answers), "questions:", dict(Counter(entry["kind"] for entry in answers.values())))


def untyped(value: Any) -> Any:
    """A CSV has no types, so 12 and "12" are one answer."""
    if isinstance(value, list):
        return [untyped(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else dump(value)


def score(arguments: argparse.Namespace) -> None:
    key = json.loads((arguments.work / "key/answers.json").read_text())
    given = json.loads(arguments.answers.read_text(encoding="utf-8-sig"))
    asked: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for name, entry in key.items():
        is_right = name in given and untyped(given[name]) == untyped(entry["answer"])
        asked[entry["kind"]] += 1
        right[entry["kind"]] += is_right
        if not is_right:
            said = dump(given[name]) if name in given else "nothing"
            print(f"{name} ({entry['file']}, {entry['kind']}): {said}, not {dump(entry['answer'])}")
    for kind in asked:
        print(f"{kind:12}{right[kind]:4} of {asked[kind]}")
    print(f"{'all':12}{right.total():4} of {asked.total()}: {100 * right.total() / asked.total():.1f}%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    preparing = commands.add_parser("prepare", help="write raw/, sidecars/ and key/")
    preparing.add_argument("work", type=Path)
    preparing.add_argument("--seed", type=int, default=1)
    preparing.add_argument("--corpus", type=Path, default=ROOT / "build/data-corpus", help="where downloads are kept")
    preparing.set_defaults(run=prepare)
    scoring = commands.add_parser("score", help="mark a reader's answers")
    scoring.add_argument("work", type=Path)
    scoring.add_argument("answers", type=Path)
    scoring.set_defaults(run=score)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
