"""Tasks from a snapshot itself: from its doc comments, names, messages, tests and headings."""

import random
import re
from dataclasses import dataclass

from snapshots import Snapshot, Symbol, symbol_at
from tasks import Task

DOC_TASKS = 100
NAME_TASKS = 15
HEADING_TASKS = 15
QUOTE_TASKS = 12
TEST_TASKS = 12

WAYS_TO_ASK_FOR_DOCS = ("{}", "{}", "{} docs", "documentation on {}")
WAYS_TO_ASK_FOR_TESTS = ("tests for {}", "{} tests", "where is {} tested")
MESSAGE = re.compile(r'"([A-Za-z][^"\\]{20,150})"')
PLACEHOLDER = re.compile(r"%\w|[$#]?\{[^}]*\}")
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

DOC_MARKUP = re.compile(r"</?\w+[^>]*>|@(?:module|type)?doc|[@\\](?:brief|link|code)\b|^[\s/*#!|-]+|[\"'{}]+|\*/", re.M)
SENTENCE_END = re.compile(rb"\.(\s|$)|\n[\s/*#-]*\n|\n[\s/*#-]*[@:]")
HEADING = re.compile(r"^#{2,3} +([A-Za-z][A-Za-z ,]+ [A-Za-z]+)\??$", re.MULTILINE)


def first_sentence(text: bytes, symbol: Symbol) -> tuple[str, int]:
    """With the offset of its end."""
    start, end = symbol["doc_start"], symbol["doc_end"]
    first_word = re.compile(rb"[A-Za-z]{2,} [A-Za-z]").search(text, start, end)
    stop = SENTENCE_END.search(text, first_word.end(), end) if first_word else None
    end = stop.start() if stop else end
    words = DOC_MARKUP.sub(" ", text[start:end].decode(errors="replace")).split()
    return " ".join(words[1:] if words[:1] == [symbol["name"]] else words), end


@dataclass
class Documented:
    path: str
    symbol: Symbol
    sentence: str
    end: int


def documented_symbols(snapshot: Snapshot) -> list[Documented]:
    found = []
    for path, symbols in snapshot.symbols.items():
        text = (snapshot.folder / path).read_bytes() if symbols else b""
        # Offsets are into the decoded text.
        if b"\r" in text or text.startswith(b"\xef\xbb\xbf"):
            continue
        for symbol in symbols:
            sentence, end = first_sentence(text, symbol)
            is_legal = re.search(r"copyright|licen[sc]e|spdx|todo|deprecated|eslint|@", sentence, re.IGNORECASE)
            if 3 <= len(sentence.split()) <= 25 and not is_legal and not symbol["is_test"]:
                found.append(Documented(path, symbol, sentence, end))
    return found


def erase(snapshot: Snapshot, doc: Documented) -> None:
    """Blanks the words and keeps the markers, so that the file parses as before."""
    file = snapshot.folder / doc.path
    text = file.read_bytes()
    start = doc.symbol["doc_start"]
    blanked = re.sub(rb"(?<![@\\\w])\w+(?![\"'])", lambda word: b" " * len(word[0]), text[start : doc.end])
    file.write_bytes(text[:start] + blanked + text[doc.end :])


def doc_tasks(snapshot: Snapshot, docs: list[Documented], rng: random.Random) -> list[Task]:
    """Half are about a whole type or file, as people's questions often are."""
    unique = list({doc.sentence: doc for doc in docs}.values())
    rng.shuffle(unique)
    wide = [doc for doc in unique if doc.symbol["is_type"] or not doc.symbol["label"]]
    narrow = [doc for doc in unique if doc.symbol["is_callable"]]
    tasks = []
    for doc in wide[: DOC_TASKS // 2] + narrow[: DOC_TASKS // 2]:
        erase(snapshot, doc)
        tasks.append(snapshot.task("doc", doc.sentence, [doc.path], [f"{doc.path}::{doc.symbol['label']}"]))
    return tasks


def name_tasks(snapshot: Snapshot, rng: random.Random) -> list[Task]:
    """The answer to a bare name is its longest definition."""
    longest: dict[str, tuple[int, str, str]] = {}
    for path, symbols in snapshot.symbols.items():
        for symbol in symbols:
            name = symbol["name"]
            if (symbol["is_type"] or symbol["is_callable"]) and not symbol["is_test"] and name.isidentifier():
                place = (symbol["end_line"] - symbol["first_line"], path, symbol["label"])
                longest[name] = max(longest.get(name, place), place)
    chosen = rng.sample(sorted(longest.items()), min(NAME_TASKS, len(longest)))
    return [snapshot.task("name", name, [path], [f"{path}::{label}"]) for name, (_, path, label) in chosen]


def heading_tasks(snapshot: Snapshot, rng: random.Random) -> list[Task]:
    """Some questions are about the documents. Without these, a document would never be the answer."""
    files: dict[str, list[str]] = {}
    for path, role in snapshot.roles.items():
        if role == "document" and path.endswith(".md"):
            for heading in HEADING.findall((snapshot.folder / path).read_text(errors="replace")):
                files.setdefault(heading.lower(), []).append(path)
    unique = sorted((heading, paths) for heading, paths in files.items() if len(paths) == 1)
    chosen = rng.sample(unique, min(HEADING_TASKS, len(unique)))
    return [
        snapshot.task("heading", rng.choice(WAYS_TO_ASK_FOR_DOCS).format(heading), paths, [])
        for heading, paths in chosen
    ]


def quote_tasks(snapshot: Snapshot, rng: random.Random) -> list[Task]:
    """A message that only one function has, as a user would see it."""
    places: dict[str, list[tuple[str, Symbol]]] = {}
    for path, symbols in snapshot.symbols.items():
        lines = (snapshot.folder / path).read_text(errors="replace").split("\n") if symbols else []
        for number, line in enumerate(lines, 1):
            for message in MESSAGE.findall(line) if '"""' not in line and number <= symbols[0]["end_line"] else []:
                places.setdefault(message, []).append((path, symbol_at(symbols, number)))
    tasks = []
    for message, ((path, symbol), *others) in sorted(places.items()):
        if not others and len(message.split()) >= 5 and symbol["is_callable"] and not symbol["is_test"]:
            tasks.append(snapshot.task("quote", PLACEHOLDER.sub("42", message), [path], [f"{path}::{symbol['label']}"]))
    return rng.sample(tasks, min(QUOTE_TASKS, len(tasks)))


def test_tasks(snapshot: Snapshot, rng: random.Random) -> list[Task]:
    """A request for the tests of something, by the words of their file's name."""
    files: dict[str, list[str]] = {}
    for path, role in snapshot.roles.items():
        words = [word.lower() for word in WORD.findall(path.rpartition("/")[2].partition(".")[0])]
        topic = " ".join(word for word in words if word not in ("test", "tests", "spec"))
        if role == "test" and topic and re.search(r"test|spec", path.rpartition("/")[2], re.IGNORECASE):
            files.setdefault(topic, []).append(path)
    chosen = rng.sample(sorted(files.items()), min(TEST_TASKS, len(files)))
    return [
        snapshot.task("tests", rng.choice(WAYS_TO_ASK_FOR_TESTS).format(topic), paths, []) for topic, paths in chosen
    ]
