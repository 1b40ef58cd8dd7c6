"""A second decoder of the `table` format, after docs/reference/formats.md. Values are as read_json gives them."""

import json
import re

from data_support import read_json

QUOTED = r'"(?:[^"\\\n]|\\.)*"'
LITERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?|true|false|null")
ABSENT = object()


class TableDecoder:
    def __init__(self, sidecar):
        label, self.text = sidecar.split("\n", 1)
        self.at = 0
        self.is_grid = bool(re.match(r"\[winnow/[12] table view, lossless\. On disk: [CT]SV", label))
        self.empty = ABSENT if not self.is_grid else None if ' with "" cells' in label else ""

    def take(self, pattern):
        found = re.compile(pattern).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def need(self, pattern):
        found = self.take(pattern)
        assert found, (pattern, self.text[self.at : self.at + 60])
        return found

    def string(self, stops):
        quoted = self.take(QUOTED)
        return json.loads(quoted[0]) if quoted else self.need(rf"[^\n{re.escape(stops)}]+")[0]

    def name(self):
        return self.string(":,[]{}\t|;.=@")

    def path(self):
        return [self.name(), *(self.path() if self.take(r"\.") else [])]

    def position(self, otherwise):
        found = self.take(r"@(\d+)")
        return int(found[1]) if found else otherwise

    def inline_items(self, closer, item):
        items = []
        while not self.take(closer):
            self.need("," if items else "")
            items.append(item())
        return items

    def inline_member(self):
        key = self.string(":,[]{}")
        self.need(":")
        return key, self.inline(",]}")

    def inline(self, stops="", is_text=False):
        if self.take(r"\["):
            return self.inline_items(r"\]", lambda: self.inline(",]}"))
        if self.take(r"\{"):
            return "object", self.inline_items(r"\}", self.inline_member)
        if quoted := self.take(QUOTED):
            return json.loads(quoted[0])
        bare = self.take(rf"[^\n{re.escape(stops)}]*")[0]
        if not bare:
            return self.empty
        return read_json(bare) if LITERAL.fullmatch(bare) and not is_text else bare

    def line(self):
        value = self.inline()
        self.need("\n")
        return value

    def indented(self, indent):
        return self.take(f" {{{indent}}}(?=[^ ])")

    def members(self, indent):
        members = []
        while self.indented(indent):
            members.append((self.name(), self.body(indent)))
        return "object", members

    def item(self, indent):
        if self.indented(indent + 1):
            self.need(r"\d+")
            return self.body(indent + 1)
        self.take(" *")
        return self.line()

    def body(self, indent):
        if self.take(": "):
            return self.line()
        if self.take(":\n"):
            return self.members(indent + 1)
        if found := self.take(r"\[(\d+)\]:\n"):
            return [self.item(indent) for _ in range(int(found[1]))]
        found = self.need(r"([\[{])(\d+)[\]}]: ")
        return self.table(indent, int(found[2]), keyed=found[1] == "{")

    def heading(self, word):
        if not self.take(rf" *# {word} \d+ rows?: "):
            return None
        fields = []
        while not fields or self.take(","):
            path = self.path()
            position = self.position(fields[-1][0] + 1 if fields else 0)
            self.need("=")
            fields.append((position, path, self.inline(",", self.is_grid)))
        self.need("\n")
        return fields

    def column(self):
        start, path = self.at, self.path()
        name = self.text[start : self.at]
        return path, self.take(":str"), f"{name}=" if self.take("=") else ""

    def order(self, delimiter, count):
        found = self.take(rf"{re.escape(delimiter)}@order=([-\d ]+)")
        spans = [span.split("-") for span in found[1].split()] if found else []
        listed = [number for span in spans for number in range(int(span[0]), int(span[-1]) + 1)]
        return listed + [number for number in range(count) if number not in listed]

    def table(self, indent, count, keyed):
        delimiter = self.need(r"\(key\)(.)")[1] if keyed else None
        columns = [self.column()]
        while found := self.take(re.escape(delimiter) if delimiter else "[,\t|;]"):
            delimiter = found[0]
            columns.append(self.column())
        self.need("\n")
        delimiter = delimiter or ","
        constant, run, rows = self.heading("all") or [], [], []
        for _ in range(count):
            run = self.heading("next") or run
            self.take(" *")
            key = keyed and (self.string(delimiter), self.need(re.escape(delimiter)))[0]
            row = self.line() if self.take("=") else self.record(indent, delimiter, columns, constant + run)
            rows.append((key, row) if keyed else row)
        return ("object", rows) if keyed else rows

    def record(self, indent, delimiter, columns, shared):
        fields = []
        for path, is_text, landmark in columns:
            self.need(re.escape(delimiter) if fields else "")
            self.need(re.escape(landmark))
            fields.append((path, self.inline(delimiter, is_text or self.is_grid)))
        for position, path, value in sorted(shared, key=lambda field: field[0]):
            fields.insert(position, (path, value))
        order, extras = self.order(delimiter, len(fields)), []
        while self.take(re.escape(delimiter)):
            path, position, _ = self.path(), self.position(len(fields)), self.need("=")
            extras.append((position, path, self.inline(delimiter)))
        self.need("\n")
        while self.indented(indent + 1):
            path, position = self.path(), self.position(len(fields))
            extras.append((position, path, self.body(indent + 1)))
        ordered = []
        for number in [*order, len(fields)]:
            ordered += [(path, value) for position, path, value in extras if position == number]
            ordered += fields[number : number + 1]
        return nest([field for field in ordered if field[1] is not ABSENT])

    def document(self):
        value = self.body(0) if self.text[0] in "[{" else self.members(0)
        assert self.at == len(self.text)
        return value


def nest(fields):
    members = []
    while fields:
        path, value = fields[0]
        run = 1
        if len(path) > 1:
            while run < len(fields) and len(fields[run][0]) > 1 and fields[run][0][0] == path[0]:
                run += 1
            value = nest([(inner[1:], leaf) for inner, leaf in fields[:run]])
        members.append((path[0], value))
        fields = fields[run:]
    return "object", members
