"""`trace`: the calls from one place to another, or down to where they leave the repository."""

import pytest
from agents_support import connected

SHOP = {
    "go.mod": "module shop\n",
    "schema.sql": "CREATE TABLE orders (id int);\nCREATE TABLE audits (id int);\n",
    "api.go": """
        package shop
        type Store interface{ SaveOrder(id int) }
        type Api struct{ store Store }
        func (a Api) Mount(r chi.Router) {
            r.Post("/orders", a.CreateOrder)
        }
        func (a Api) CreateOrder() {
            audit()
            a.store.SaveOrder(1)
        }
        func audit() { log.Print("select a colour") }
    """,
    "sqlite.go": """
        package shop
        type Sqlite struct{ db *sql.DB }
        func (s Sqlite) SaveOrder(id int) {
            s.db.Query("SELECT 1 FROM audits")
            s.db.Exec(`INSERT
                INTO orders VALUES (?)`, id)
        }
    """,
    "api_test.go": "package shop\ntype Fake struct{}\nfunc (Fake) SaveOrder(id int) {}\n",
}


def test_a_route_is_traced_through_an_interface_to_its_sql_and_not_into_mocks(repo):
    assert repo.write(SHOP).text("trace", "POST /orders").splitlines() == [
        "## api.go:5  POST /orders",
        "  api.go:5 handled by Api.CreateOrder  api.go:7",
        "    api.go:8 calls audit  api.go:11",
        "      outside or unresolved: log.Print",
        "    api.go:9 calls Store.SaveOrder  api.go:2",
        "      implemented by Sqlite.SaveOrder  sqlite.go:3",
        "        sqlite.go:5 has SQL | s.db.Exec(`INSERT",
    ]


@pytest.mark.parametrize(
    ("goal", "sql"), [("Sqlite.SaveOrder", 5), ("Sqlite", 5), ("sqlite.go", 5), ("orders", 5), ("audits", 4)]
)
def test_a_goal_is_a_function_a_type_a_file_or_a_table(repo, goal, sql):
    reply = repo.write(SHOP).json("trace", "CreateOrder", goal)
    assert reply["found"] and [hop["node"]["name"] for hop in reply["hops"]] == [
        "CreateOrder",
        "SaveOrder",
        "SaveOrder",
    ]
    last = reply["hops"][-1]
    assert (last["is_goal"], last["edge"]["kind"], last["sql"]["line"]) == (True, "IMPLEMENTS", sql)


def test_a_longer_certain_path_wins_over_a_guess_and_a_guess_is_marked(repo):
    repo.write(
        {
            "a.py": "class D:\n    def put(self): pass\ndef mid(): D().put()\ndef both(x):\n    x.put()\n    mid()\ndef only(x): x.put()\n"
        }
    )
    assert repo.text("trace", "both", "put").splitlines()[1:] == [
        "  a.py:6 calls mid  a.py:3",
        "    a.py:3 calls D.put  a.py:2",
    ]
    assert repo.text("trace", "only", "put").splitlines()[1:] == ["  a.py:7 calls D.put  a.py:2  (guess: by name only)"]


def test_a_path_leads_through_a_prototype_to_each_platforms_definition(repo):
    repo.write({"api.h": "int run(void);\n", "main.c": "int main(void) { return run(); }\n"})
    repo.write({"unix/run.c": "int run(void) { return 0; }\n", "boot/own.c": "#define run() 1\n"})
    repo.write({"win/run.c": "static int spawn(void) { return 0; }\nint run(void) { return spawn(); }\n"})
    assert repo.text("trace", "main").splitlines()[1:] == [
        "  main.c:1 calls run  api.h:1",
        "    implemented by run  unix/run.c:1",
        "    implemented by run  win/run.c:2",
        "      win/run.c:2 calls spawn  win/run.c:1",
    ]
    assert repo.json("trace", "main", "spawn")["found"]
    assert repo.json("neighbors", "run")["node"]["path"] == "unix/run.c"


def test_no_path_says_what_was_not_followed_and_whether_one_leads_back(repo):
    assert repo.write(SHOP).text("trace", "audit", "CreateOrder").splitlines()[-2:] == [
        "no path found among the 0 definitions that it reaches; not followed: 1 call outside or unresolved",
        "there is a path the other way",
    ]
    assert not repo.json("trace", "audit", "CreateOrder")["found"]


def test_what_cannot_be_followed_is_said(repo):
    repo.write({"A.java": "interface Sink { void put(); }\nclass A { void go(Sink s) { s.put(); go(s); } }\n"})
    repo.write({"b.py": "def broken():\n    fine()\n    x = = 1\ndef fine(): pass\n"})
    assert repo.text("trace", "go").splitlines()[-1] == "    not followed: no implementation was found"
    assert "calls fine" in repo.text("trace", "broken") and "the grammar rejects b.py:3" in repo.text("trace", "broken")
    assert "nothing is named 'nowhere'" in repo.winnow.error("trace", "go", "nowhere", cwd=repo.root)


@pytest.mark.parametrize("budget", [200, 500])
def test_a_large_tree_keeps_the_path_that_carries_on_the_work_inside_the_budget(repo, tiktoken_encoding, budget):
    helpers = "".join(f"def check_{i}():\n    a()\n    b()\n    c()\n" for i in range(200))
    calls = "".join(f"    check_{i}()\n" for i in range(200))
    work = 'def create_order():\n%s    step()\ndef step(): insert_order()\ndef insert_order(): run("INSERT INTO t")\n'
    text = repo.write({"a.py": helpers + work % calls}).text("trace", "create_order", "--budget", budget)
    assert len(tiktoken_encoding("o200k_base").encode(text)) <= budget
    shown = text.count(" calls ")
    assert "has SQL" in text and f"left out: {202 - shown} hops" in text


def test_it_is_a_tool(winnow, repo):
    repo.write(SHOP)
    with connected(winnow, repo.root) as mcp:
        assert mcp.call("trace", **{"from": "POST /orders", "to": "orders"}) == repo.text(
            "trace", "POST /orders", "orders"
        )


def test_a_table_is_reached_at_each_statement_and_not_at_english(repo):
    source = """
        def order():
            check()
            warn()
        def check():
            run("SELECT id FROM orders")
            save()
        def save(): run("INSERT INTO orders VALUES (1)")
        def warn():
            # "DELETE FROM orders" would lose them
            say("Select a row from orders")
            say("delete the rows from orders")
    """
    reply = repo.write({"a.py": source, "a.sql": "create table orders (id int);\n"}).text("trace", "order", "orders")
    assert [line.split()[0] for line in reply.splitlines() if "has SQL" in line] == ["a.py:5", "a.py:7"]


def test_a_function_is_traced_to_itself_where_it_recurs(repo):
    repo.write({"a.py": "def even(): odd()\ndef odd(): even()\n"})
    assert repo.text("trace", "even", "even").splitlines()[-1] == "    a.py:2 calls even  a.py:1"
