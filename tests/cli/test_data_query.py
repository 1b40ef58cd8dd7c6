"""`winnow query`: its SQL, its tables and its results. test_data_formats.py has the formats that it reads."""

import json
import random
import statistics

import pytest
from agents_support import connected
from data_support import ORDERS, csv_text, write
from guidance_support import serving

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
PEOPLE = [
    {"id": 1, "user": {"name": "Ada", "address": {"city": "Oslo"}}, "tags": ["a", "b"], "paid": True},
    {"id": 2, "user": {"name": "Bo", "group": "x"}, "tags": [], "paid": False},
    {"id": 3, "user": None, "tags": ["b"], "first name": "Cy"},
]
# More than the start of a file that its columns are told from.
PADDING = "x" * 500
MANY = 3000


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def ask(winnow, name, content, sql, *flags):
    return winnow.json("query", write(winnow, name, content), sql, *flags)


def rows(winnow, name, content, sql, *flags):
    return ask(winnow, name, content, sql, *flags)["rows"]


def test_a_result_has_its_count_its_columns_and_its_rows(winnow):
    sql = "SELECT paid, count(*) AS n, sum(total) FROM data GROUP BY paid ORDER BY n DESC;"
    assert ask(winnow, "orders.json", ORDERS, sql) == {
        "ok": True,
        "columns": ["paid", "n", "sum(total)"],
        "rows": [[False, 40, 3900.0], [True, 20, 1852.5]],
        "row_count": 2,
        "truncated": False,
        "notes": [],
    }
    assert winnow.text("query", "orders.json", sql) == "2 rows\npaid,n,sum(total)\nfalse,40,3900.0\ntrue,20,1852.5\n"


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("SELECT user.name, user.address.city FROM data WHERE id = 1", [["Ada", "Oslo"]]),
        ('SELECT "user.name", [user.name], "user"."name", USER.NAME FROM data WHERE id = 1', [["Ada"] * 4]),
        ("SELECT p.user.name, p.id, people.id FROM data p, people WHERE p.id = 2 AND people.id = 3", [["Bo", 2, 3]]),
        ("SELECT user.name AS user FROM data WHERE user.group = 'x' -- it's user.x", [["Bo"]]),
        ("SELECT 'user.name', user->>'name', user FROM data WHERE id = 2", [["user.name", "Bo", PEOPLE[1]["user"]]]),
        ("SELECT t.value, count(*) FROM data, json_each(tags) t GROUP BY 1", [["a", 1], ["b", 2]]),
        ("SELECT tags, tags->>0, json_array_length(tags) FROM data ORDER BY id LIMIT 1", [[["a", "b"], "a", 2]]),
        ("SELECT id FROM data WHERE paid = 'true' AND paid AND paid = true AND paid <> 'FALSE'", [[1]]),
        ("SELECT id FROM data WHERE id = '2' OR \"first name\" ILIKE 'c%'", [[2], [3]]),
        ("SELECT paid FROM data WHERE id = 2 UNION ALL SELECT count(*) FROM data WHERE paid", [[0], [1]]),
        ("SELECT rowid FROM 'people.jsonl' WHERE user.name REGEXP '^[A-B]\\w$'", [[2]]),
    ],
)
def test_what_people_type_for_nested_data_works(winnow, sql, expected):
    assert rows(winnow, "people.jsonl", lines(PEOPLE), sql) == expected


def test_a_star_gives_nested_fields_as_dotted_columns_and_a_map_as_one(winnow):
    records = [record | {"counts": {f"k{n}_{k}": 1 for k in range(10)}} for n, record in enumerate(PEOPLE * 10)]
    columns = ask(winnow, "a.json", records, "SELECT * FROM data LIMIT 1")["columns"]
    assert columns == ["id", "user.name", "user.address.city", "user.group", "tags", "paid", "counts", "first name"]
    assert rows(winnow, "a.json", records, "SELECT sum(counts.k29_9) FROM data") == [[1]]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        (
            "SELECT name FROM data",
            "no such column: name. Did you mean user.name? The columns of data are: id, user.name,",
        ),
        ('SELECT id FROM data WHERE user.name = "Ada"', "Text takes 'single quotes'"),
        ("SELECT first FROM data", 'no such column: first. Did you mean "first name"?'),
        ("SELECT tags.name FROM data", "tags is an array: SELECT e.value->>'$.name' FROM data, json_each(tags) e."),
        ("SELECT tags[0] FROM data", "For an item, write tags->>0"),
        ("SELECT id FROM data, json_each(tags)", "ambiguous column name: id. Put its table first"),
        ("SELECT id::text FROM data", "Write CAST(x AS REAL)"),
        ("SELECT year(id) FROM data", "no such function: year. The SQL is SQLite's"),
        ("SELECT * FROM users", "no such table: users. The tables are: data"),
        ("SELECT id FROM data WHERE 'a' REGEXP '('", "REGEXP: missing closing parenthesis"),
        ("SELECT user.id FROM data user WHERE", "incomplete input"),
    ],
)
def test_a_mistake_is_answered_with_the_remedy(winnow, sql, message):
    assert message in winnow.error("query", write(winnow, "people.jsonl", lines(PEOPLE)), sql)


def test_sql_in_the_place_of_a_file_is_pointed_out(winnow):
    assert "the SQL goes after the files" in winnow.error("query", "SELECT 1", "a.csv", status=2)


def test_a_member_called_data_is_not_taken_for_the_table(winnow):
    content = lines([{"id": 1, "data": {"id": 2, "size": 3}}])
    assert rows(winnow, "a.jsonl", content, 'SELECT data.size, "data.id", id FROM data') == [[3, 2, 1]]
    assert 'Write "data.id" for the first' in winnow.error("query", "a.jsonl", "SELECT data.id FROM data")


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM data",
        "WITH a AS (SELECT 1) INSERT INTO data(id) SELECT * FROM a",
        "CREATE TABLE t(a)",
        "ATTACH 'made.db' AS other",
        "VACUUM INTO 'made.db'",
        "PRAGMA temp_store_directory = '.'",
        "SELECT * FROM pragma_database_list",
        "SELECT load_extension('made')",
        "SELECT fts3_tokenizer('simple')",
        "SELECT 1; ATTACH 'made.db' AS other",
    ],
)
def test_sql_that_does_more_than_read_is_refused(winnow, sql):
    path = write(winnow, "a.csv", "id\n1\n")
    assert "refused" in winnow.error("query", path, sql)
    assert (list(winnow.cwd.iterdir()), path.read_text()) == ([path], "id\n1\n")


@pytest.mark.parametrize("sql", [ENDLESS, ENDLESS.replace("count(*)", "i")])
def test_a_query_without_end_is_stopped(winnow, sql):
    assert "stopped after 0.2 seconds" in winnow.error("query", write(winnow, "a.csv", "a\n1\n"), sql, "--timeout", 0.2)


def test_numbers_in_a_table_compare_sort_and_divide_as_numbers(winnow):
    content = "n,price,zip,hash\n9,3,01234,52e1034\n10,2.5,90210,a41f09c\n100,NA,10115,310e745\n,,,\n"
    result = ask(winnow, "a.csv", content, "SELECT n, price / 2, zip, hash FROM data WHERE n > 8 ORDER BY n DESC")
    assert result["rows"] == [
        [100, None, "10115", "310e745"],
        [10, 1.25, "90210", "a41f09c"],
        [9, 1.5, "01234", "52e1034"],
    ]
    assert result["notes"] == ['in price, "NA" is read as null']
    assert rows(winnow, "a.csv", content, "SELECT n FROM data WHERE zip = 90210") == [[10]]


def test_a_negative_number_may_be_written_as_typesetters_and_accountants_do(winnow):
    content = 'n,amount\n1,\u22121.5\n2,"(1,000.25)"\n3,2.50-\n4,7.5\n'
    assert rows(winnow, "a.csv", content, "SELECT amount FROM data") == [[-1.5], [-1000.25], [-2.5], [7.5]]


def test_text_that_would_compare_wrongly_is_pointed_out(winnow):
    content = 'price,size,day\n"$1,200.50",1,31/01/2024\n$99,unknown,01/02/2024\n($5),3,02/02/2024\n'
    notes = ask(winnow, "a.csv", content, "SELECT max(price), max(size), max(day) FROM data")["notes"]
    assert [note.split(",")[0] for note in notes] == ["price is text", "size has text among its numbers", "day is text"]
    result = ask(winnow, "a.csv", content, "SELECT sum(number(price)) FROM data")
    assert (result["rows"], result["notes"]) == ([[1294.5]], [])


SPELLINGS = [
    "1.10",
    "1.1",
    "1e3",
    "-0",
    "3",
    "9007199254740993",
    "12345678901234567890123",
    "0.12345678901234567890123",
]


@pytest.mark.parametrize("ending", ["", "ORDER BY n + 0", "JOIN data b USING (n) ORDER BY n"])
@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_a_number_that_is_only_selected_keeps_its_spelling(winnow, name, ending):
    row = '{{"n":{},"v":{}}}\n' if name == "a.jsonl" else "{},{}\n"
    content = "n,v\n" * (name == "a.csv") + "".join(row.format(*pair) for pair in enumerate(SPELLINGS))
    printed = winnow.text("query", write(winnow, name, content), f"SELECT n, data.v FROM data {ending}", "--json")
    spelled = json.loads(printed, parse_int=str, parse_float=str)["rows"]
    assert [value for _, value in spelled] == SPELLINGS


@pytest.mark.parametrize("ending", ["", "ORDER BY n + 0"])
def test_a_column_of_several_types_keeps_each(winnow, ending):
    values = [True, 1, "1", [1], "[1]", {"a": 1}, None, 0, False, 1.5]
    got = rows(winnow, "a.json", [{"n": n, "v": v} for n, v in enumerate(values)], f"SELECT n, v FROM data {ending}")
    assert json.dumps([value for _, value in got]) == json.dumps(values)


def test_a_number_in_the_sql_equals_the_same_digits_in_the_file(winnow):
    rng = random.Random(1)
    numbers = [f"{rng.uniform(-90, 90):.7f}" for _ in range(8000)]
    sql = f"SELECT count(*) FROM data WHERE x IN ({','.join(numbers)})"
    assert rows(winnow, "a.csv", "x\n" + "\n".join(numbers), sql) == [[8000]]


def test_a_cells_text_stays_text(winnow):
    texts = ["a,b", "null", "12", "007", " x", "", "x\ny", "'); DROP TABLE data; --", "\x1b[2J", "[1]", "é"]
    name = 'a"); DROP TABLE data; --'
    path = write(winnow, "it's.json", [{name: text} for text in texts])
    assert winnow.json("query", path, "SELECT * FROM data")["rows"] == [[text] for text in texts]
    printed = winnow.text("query", path, "SELECT * FROM data").splitlines()[1:]
    assert [json.loads(line) if line.startswith('"') else line for line in printed] == [name, *texts]
    assert printed[2:5] == ['"null"', '"12"', '"007"']


def test_names_that_repeat_or_are_empty_are_told_apart(winnow):
    result = ask(winnow, "a.csv", ",id,ID,id\nw,x,y,z\n", "SELECT *, id FROM data")
    assert (result["columns"], result["rows"]) == (["1", "id", "ID_2", "id_3", "id"], [list("wxyzx")])
    assert result["notes"][0] == "a second column is called ID; it is ID_2 here"


def test_a_field_that_first_appears_late_is_found(winnow):
    content = lines([{"n": n, "pad": PADDING} for n in range(MANY)] + [{"n": 0.5, "error": {"code": 7}}])
    assert rows(winnow, "a.jsonl", content, "SELECT n FROM data WHERE error.code = 7") == [[0.5]]
    assert rows(winnow, "a.jsonl", content, "SELECT * FROM data WHERE pad IS NULL") == [[0.5, None, 7]]
    assert rows(winnow, "a.jsonl", content, "SELECT n / 2 FROM data WHERE n = 3") == [[1.5]]
    assert "are: n, pad, error.code." in winnow.error("query", "a.jsonl", "SELECT missing FROM data")


def test_a_late_cell_that_contradicts_the_start_settles_the_type(winnow):
    content = "zip,late,pad\n" + "".join(f"{10000 + n},,{PADDING}\n" for n in range(MANY)) + "01234,9,x\n02134,10,y\n"
    assert rows(winnow, "a.csv", content, "SELECT max(zip), max(late) FROM data") == [["12999", 10]]
    content = "a\tb\n" + f"1\t{PADDING}\n" * MANY + '2\t"open\n3\t"x" y\n'
    assert rows(winnow, "a.tsv", content, "SELECT b FROM data WHERE a > 1") == [['"open'], ['"x" y']]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*), sum(u.age) FROM orders o JOIN user_list u ON u.id = o.user",
        "SELECT count(*), sum(age) FROM orders LEFT JOIN user_list ON id = user",
        "SELECT count(*), sum((SELECT age FROM user_list WHERE id = user)) FROM orders",
        "SELECT count(*), sum(age) FROM user_list WHERE EXISTS (SELECT 1 FROM orders WHERE user = id)",
        "SELECT count(*), sum(age) FROM orders JOIN user_list ON id BETWEEN user - 0.5 AND user + 0.5",
    ],
)
def test_a_join_of_two_files_is_not_quadratic(winnow, sql):
    """Nine hundred million pairs of rows could not be tried before the query's deadline."""
    count = 30000
    write(winnow, "orders.csv", "user\n" + "".join(f"{n * 7 % count}\n" for n in range(count)))
    write(winnow, "user-list.jsonl", lines({"id": n, "age": n % 90} for n in range(count)))
    assert winnow.json("query", "orders.csv", "user-list.jsonl", sql)["rows"] == [
        [count, sum(n % 90 for n in range(count))]
    ]


def test_with_several_files_none_is_called_data(winnow):
    paths = [write(winnow, name, {"data": [1]}) for name in ("a.json", "2024 b.json")]
    assert 'The tables are: a, "2024_b"' in winnow.error("query", *paths, "SELECT * FROM data")
    assert winnow.json("query", *paths, "SELECT * FROM a.data")["rows"] == [[1]]


SHOP = {
    "name": "North",
    "orders": [{"user": "ada", "lines": [{"n": 1}, {"n": 2}]}, {"user": "bo", "lines": [{"n": 4}]}] * 3,
    "users": {"ada": {"age": 36}, "bo": {"age": 41}},
    "days open": [1, 2],
}


@pytest.mark.parametrize(
    ("path", "sql", "expected"),
    [
        ("", "SELECT count(user) FROM data", [[6]]),
        (".", "SELECT name, users.bo.age FROM data", [["North", 41]]),
        (".orders[].lines", "SELECT sum(n) FROM data", [[21]]),
        ("orders.lines", "SELECT sum(n) FROM data", [[21]]),
        ("$.orders[1].lines[*]", "SELECT n FROM data", [[4]]),
        (".users", "SELECT * FROM data", [["ada", 36], ["bo", 41]]),
        (".users.bo", "SELECT * FROM data", [[41]]),
        ('."days open"', "SELECT value FROM data", [[1], [2]]),
        ("", "SELECT sum(age) FROM orders JOIN users ON key = user", [[231]]),
    ],
)
def test_a_path_picks_the_records(winnow, path, sql, expected):
    assert rows(winnow, "shop.json", SHOP, sql, "--path", path) == expected


def test_the_choice_of_records_is_told_and_a_wrong_path_lists_the_keys(winnow):
    (note,) = ask(winnow, "shop.json", SHOP, "SELECT 1 FROM data")["notes"]
    assert note == 'the rows of data are from .orders[]; --path picks another: ."days open"[]'
    error = winnow.error("query", "shop.json", "SELECT 1 FROM data", "--path", ".orders[].line")
    assert "shop.json has nothing at .orders[].line; in place of 'line' it has: user, lines" in error
    assert "is not a path" in winnow.error("query", "shop.json", "SELECT 1 FROM data", "--path", "a[", status=2)


def test_records_are_found_beyond_values_that_are_larger_than_the_window(winnow):
    document = {"blob": "x" * 1500000, "skipped": [PADDING] * MANY, "rows": [{"n": 1, "big": "y" * 2500000}, {"n": 2}]}
    assert rows(winnow, "a.json", document, "SELECT n, length(big) FROM rows") == [[1, 2500000], [2, None]]


@pytest.mark.parametrize("ending", ["", "ORDER BY total DESC"])
@pytest.mark.parametrize("budget", [100, 400])
def test_the_budget_is_hard_and_the_count_is_true(winnow, tiktoken_encoding, budget, ending):
    command = ["query", write(winnow, "a.json", ORDERS * 20), f"SELECT * FROM data WHERE id > 100 {ending}", "--budget"]
    text, as_json = winnow.text(*command, budget), winnow.text(*command, budget, "--json")
    for printed in (text, as_json):
        assert budget * 0.7 < len(tiktoken_encoding("o200k_base").encode_ordinary(printed)) <= budget
    assert " of 1180 rows. For more, use OFFSET or raise --budget.\n" in text
    result, whole = json.loads(as_json), winnow.json(*command, 100000)
    assert (result["row_count"], result["truncated"], whole["truncated"]) == (1180, True, False)
    assert result["rows"] == whole["rows"][: len(result["rows"])]


def test_rows_that_repeat_themselves_come_in_a_cheaper_form(winnow):
    printed = winnow.text("query", write(winnow, "a.csv", csv_text()), "SELECT * FROM data")
    assert printed.startswith("60 rows\n") and printed.count("Northern district 1") == 1 and "item59" in printed


def test_the_added_statistics_are_pythons(winnow):
    totals = [order["total"] for order in ORDERS]
    (got,) = rows(winnow, "a.json", ORDERS, "SELECT median(total), quantile(total, 0.95), stddev(total) FROM data")
    expected = [statistics.median(totals), statistics.quantiles(totals, n=20, method="inclusive")[-1]]
    assert got == pytest.approx([*expected, statistics.stdev(totals)])


def test_an_agent_queries_over_mcp_and_can_cancel(winnow):
    write(winnow, "orders.json", {"orders": ORDERS})
    with connected(winnow, winnow.cwd) as mcp:
        suggested = mcp.call("preview", path="orders.json").splitlines()[-1]
        assert mcp.call("query", **json.loads(suggested.removeprefix("query "))).startswith(
            "5 rows\nid,customer,total\n"
        )
        assert "cannot read -" in mcp.call("query", files=["-"], sql="SELECT 1", fails=True)
        assert "is a URL" in mcp.call("query", files=["file:///a.csv"], sql="SELECT 1", fails=True)
        assert "stopped after" in mcp.call("query", files=["orders.json"], sql=ENDLESS, timeout=0.1, fails=True)
        # The server ends only when its calls have, which this one would not do for ten minutes.
        endless = mcp.start(
            "tools/call", name="query", arguments={"files": ["orders.json"], "sql": ENDLESS, "timeout": 600}
        )
        assert mcp.call("query", files=["orders.json"], sql="SELECT 7 AS n") == "1 row\nn\n7\n"
        mcp.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": endless}})


def test_a_client_queries_over_http_only_under_the_roots(winnow):
    (winnow.cwd / "open").mkdir()
    inside, outside = write(winnow, "open/a.json", ORDERS), write(winnow, "secret.json", ORDERS)
    (winnow.cwd / "open/link.json").symlink_to(outside)
    sql = "SELECT count(*) FROM data"
    with serving(winnow, "--root", inside.parent) as server:
        assert server.json("/query", {"files": [str(inside)], "sql": sql})["rows"] == [[60]]
        for path in (outside, inside.parent / "link.json"):
            assert (
                "outside" in server.json("/query", {"files": [str(inside), str(path)], "sql": sql}, status=403)["error"]
            )
        by_name = {"files": [str(inside)], "sql": f"SELECT * FROM '{outside}'"}
        assert "no such table" in server.json("/query", by_name, status=400)["error"]
        endless = {"files": [str(inside)], "sql": ENDLESS, "timeout": 600}
        with server.open("/query", endless, {"Accept": "application/x-ndjson"}) as response:
            assert json.loads(response.readline()) == {"partial": True}


FLAGS = "a,ok\n1,True\n2,False\n3,True\n"


@pytest.mark.parametrize(
    "test", ["ok NOT IN ('False')", "ok IN ('x', 'True')", "ok LIKE 'true'", "ok IS NOT 'false'", "data.ok = 'TRUE'"]
)
def test_booleans_compare_with_their_words(winnow, test):
    result = ask(winnow, "a.csv", FLAGS, f"SELECT count(*) FROM data WHERE {test}")
    assert (result["rows"], result["notes"]) == ([[2]], [])


def test_another_table_s_text_is_not_taken_for_booleans(winnow):
    files = write(winnow, "a.csv", "id,ok\n1,true\n"), write(winnow, "b.csv", "id,ok\n1,true\n2,maybe\n")
    assert winnow.json("query", *files, "SELECT count(*) FROM a JOIN b USING (id) WHERE b.ok = 'true'")["rows"] == [[1]]


@pytest.mark.parametrize(
    ("name", "content", "sql", "flags", "expected"),
    [
        ("a.csv", FLAGS, "SELECT count(*) FROM data WHERE lower(ok) = 'true'", "--text ok", [[2]]),
        ("a.csv", 'n,v\na,"101,205"\nb,"7,300"\n', "SELECT v FROM data LIMIT 1", "--text v", [["101,205"]]),
        ("a.csv", "n,v\na,3.10\nb,3.1\n", "SELECT n FROM data WHERE v = '3.10'", "--text v", [["a"]]),
        ("a.csv", "n;v\na;1.200\nb;3\n", "SELECT sum(number(v, ',')) FROM data", "--text v", [[1203]]),
        (
            "a.jsonl",
            '{"n":2,"v":true}\n{"n":1,"v":1}\n',
            "SELECT v FROM data ORDER BY n",
            "--text v",
            [["1"], ["true"]],
        ),
        ("a.csv", "t,h\n,pending\nA,2\nB,3\nC,3\n", "SELECT count(*) FROM data", "--header 1", [[4]]),
        ("a.csv", "op,id\nadd,1\nmul,2\nsum,3\n", "SELECT count(*) FROM data", "--header 1", [[3]]),
        ("a.csv", "n,7,5\na,5,2\nb,3,1\nc,9,8\n", "SELECT count(*) FROM data", "--header 1", [[3]]),
    ],
)
def test_a_guess_that_may_be_wrong_names_the_flag_that_undoes_it(winnow, name, content, sql, flags, expected):
    (note,) = ask(winnow, name, content, sql)["notes"]
    assert flags.split()[0] in note
    corrected = ask(winnow, name, content, sql, *flags.split())
    assert (corrected["rows"], corrected["notes"]) == (expected, [])


def test_a_sort_never_gives_a_row_the_digits_of_another(winnow):
    content = '{"n":2,"v":12345678901234567890123}\n{"n":1,"v":12345678901234567890124}\n'
    printed = winnow.text("query", write(winnow, "a.jsonl", content), "SELECT v FROM data ORDER BY n")
    assert "12345678901234567890123" not in printed and "--text v" in printed


def test_the_header_can_be_named_or_denied_and_years_are_names(winnow):
    assert rows(winnow, "a.csv", "x,y\nz,w\n", "SELECT * FROM data", "--header", 0) == [["x", "y"], ["z", "w"]]
    assert rows(winnow, "a.csv", "x,y\n\na,b\nz,w\n", "SELECT a FROM data", "--header", 3) == [["z"]]
    assert rows(winnow, "a.csv", "c,2022,2023\nA,5,6\nB,3,4\nC,7,8\n", 'SELECT sum("2022") FROM data') == [[15]]
    assert "no such column: nope" in winnow.error("query", "a.csv", "SELECT * FROM data", "--text", "nope")


def test_a_code_among_fractions_stays_text(winnow):
    content = "n,v\na,2.5\nb,3.5\nc,52e1034\nd,4.5\n"
    assert rows(winnow, "a.csv", content, "SELECT typeof(v) FROM data WHERE n = 'c'") == [["text"]]


def test_a_header_that_leaves_out_the_rows_names_stands_over_the_right_cells(winnow):
    result = ask(winnow, "a.tsv", "mpg\tcyl\nMazda\t21\t6\nDatsun\t23\t4\n", "SELECT * FROM data LIMIT 1")
    assert (result["columns"], result["rows"]) == (["row_name", "mpg", "cyl"], [["Mazda", 21, 6]])
    assert rows(winnow, "b.csv", "a,b\n1,2,\n3,4,\n", "SELECT sum(a) FROM data") == [[4]]
