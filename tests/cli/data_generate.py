"""Seeded data files: regular enough to become tables, with every awkward value and shape mixed in."""

import json

STRINGS = [
    *[
        "",
        " ",
        " a",
        "a ",
        "null",
        "true",
        "NaN",
        "-Infinity",
        "007",
        "1",
        "1.0",
        "1e3",
        "-",
        "+1",
        ".5",
        "~",
        "=",
        "=x",
    ],
    *["a,b", "a;b", "a|b", "a\tb", "a\nb", "a\r\nb", 'say "hi"', '"', "\\", "\\n", "[", "]", "{a}", "a: b", "a:", "@a"],
    *["# next 2 rows: a=1", "#", "(key)", "a.b", "a@1", "a=1", "x:str", "é", "😀", "\u2028", "\x85", "\x00", "/"],
    *["\ud83d", "<|endoftext|>", "2", "[2]:", "sep=;"],
]
WORDS = ["alpha", "Beta Gamma", "delta-9", "New York", "https://example.com/a?b=c", "2024-05-01", "Smith, Jo"]
NUMBERS = ["0", "-0", "1", "1.0", "1.10", "1e3", "1E+3", "-1.5e-400", "9007199254740993", "0.12345678901234567890123"]
KEYS = ["identifier", "name", "created_at", "description", "status", "location", "quantity", "owner", "labels"]


class Generator:
    """Values are JSON text. `awkward` is how often something odd is put in."""

    def __init__(self, rng):
        self.rng = rng
        self.awkward = rng.choice([0, 0, 0.02, 0.1, 0.4])
        self.depth = rng.choice([0, 0, 1, 2, 3])

    def odd(self):
        return self.rng.random() < self.awkward

    def quote(self, text):
        return json.dumps(text, ensure_ascii="\ud83d" in text or self.rng.random() < 0.3)

    def string(self):
        return self.quote(self.rng.choice(STRINGS if self.odd() else WORDS))

    def number(self):
        return self.rng.choice(NUMBERS) if self.odd() else str(self.rng.randrange(-50, 5000))

    def anything(self, depth=2):
        makers = [self.string, self.number, lambda: self.rng.choice(["null", "true", "false", "[]", "{}"])]
        if depth:
            some = range(self.rng.randrange(4))
            makers += [lambda: as_array(self.anything(depth - 1) for _ in some)]
            makers += [lambda: as_object((self.string(), self.anything(depth - 1)) for _ in some)]
        return self.rng.choice(makers)()

    def sticky(self, make):
        change, value = self.rng.choice([0, 0.05]), make()

        def next_value():
            nonlocal value
            value = make() if self.rng.random() < change else value
            return value

        return next_value

    def column(self, depth):
        makers = [self.string, self.number, self.number, lambda: self.rng.choice(["true", "false"])]
        makers += [lambda: self.quote(str(self.rng.randrange(99))), lambda: self.rng.choice(["null", self.number()])]
        if depth and self.rng.random() < 0.5:
            makers = [self.record(depth - 1), self.collection(depth - 1, 6), self.anything]
        make = self.rng.choice(makers)
        return self.sticky(make) if self.rng.random() < 0.25 else make

    def record(self, depth):
        names = [
            self.rng.choice(STRINGS) if self.odd() else key for key in self.rng.sample(KEYS, self.rng.randint(1, 6))
        ]
        presences = [1, 1, 1, 0.7, 0.1] if self.depth else [1]
        columns = [(self.quote(name), self.column(depth), self.rng.choice(presences)) for name in names]

        def make():
            members = [(key, value()) for key, value, presence in columns if self.rng.random() < presence]
            if not self.depth:
                return as_object(members)
            if self.odd():
                key = self.rng.choice([self.string(), columns[0][0]])
                members.insert(self.rng.randint(0, len(members)), (key, self.anything()))
            if self.odd():
                self.rng.shuffle(members)
            return self.anything() if self.odd() and self.odd() else as_object(members)

        return make

    def collection(self, depth, most):
        record, keyed = self.record(depth), self.rng.random() < 0.3

        def make():
            rows = [record() for _ in range(self.rng.randint(most // 4, most))]
            keys = (self.string() if self.odd() else f'"key{n}"' for n in range(len(rows)))
            return as_object(zip(keys, rows, strict=True)) if keyed else as_array(rows)

        return make

    def json(self):
        text = self.collection(self.depth, 60 // (self.depth + 1))()
        while self.depth and self.rng.random() < 0.4:
            parts = [text, self.anything(), self.collection(1, 8)()]
            self.rng.shuffle(parts)
            keys = [self.string() if self.odd() else f'"{key}"' for key in self.rng.sample(KEYS, 3)]
            text = self.rng.choice([as_array(parts), as_object(zip(keys, parts, strict=True))])
        return text

    def jsonl(self):
        record = self.record(self.depth)
        return "".join(record() + self.rng.choice(["\n", "\r\n", "\n\n"]) for _ in range(30))

    def grid(self, delimiter):
        quote_all = self.rng.random() < 0.5

        def cell():
            text = (
                self.rng.choice([*STRINGS, "", "", ""] if self.odd() else WORDS).replace("\ud83d", "").replace("\0", "")
            )
            needs_quotes = quote_all or self.odd() or any(c in text for c in delimiter + '"\r\n')
            return '"' + text.replace('"', '""') + '"' if needs_quotes else text

        columns = [self.sticky(cell) if self.rng.random() < 0.5 else cell for _ in range(self.rng.randint(1, 5))]
        rows = [[cell() if self.odd() else key for key in self.rng.sample(KEYS, len(columns))]]
        for _ in range(50):
            row = [column() for column in columns]
            rows.append([*row, cell()][: self.rng.randrange(7)] if self.odd() and self.odd() else row)
        end = self.rng.choice(["\n", "\r\n"])
        return "".join(delimiter.join(row) + end for row in rows)

    def file(self):
        """Its kind and its text."""
        kind = self.rng.choice(["json", "json", "json", "json", "jsonl", "csv", "tsv"])
        if kind in ("csv", "tsv"):
            return kind, self.grid("," if kind == "csv" else "\t")
        return kind, self.json() if kind == "json" else self.jsonl()


def as_array(items):
    return "[ " + " , ".join(items) + " ]"


def as_object(members):
    return "{ " + " , ".join(f"{key} : {value}" for key, value in members) + " }"
