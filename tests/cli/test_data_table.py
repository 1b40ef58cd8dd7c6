"""How the `table` format looks to a reader."""

import json
import random

import pytest
from conftest import ROOT
from data_support import ANY_SAVING, ORDERS, csv_text, read_json, restore, select, sidecar_of, write
from data_table_decoder import TableDecoder


def table_of(winnow, value, name="data.json"):
    result = select(winnow, name, value, *ANY_SAVING)
    assert result["selected_format"] == "table"
    return sidecar_of(result).splitlines()


def test_the_label_names_the_file_and_its_shape_and_the_legend_has_only_what_is_used(winnow):
    assert table_of(winnow, ORDERS, "orders.json")[:3] == [
        "[winnow/2 table view, lossless. On disk: JSON, an array of 60 items. Code and edits must target the original, "
        "orders.json] After [N]: come column names, then N rows.",
        "[60]: id\tcustomer\ttotal\tpaid",
        "100\tcustomer 0\t0.0\ttrue",
    ]


def test_tables_are_found_at_any_depth_with_dotted_columns_and_constants(winnow):
    rows = [{"kind": "delivery stop", "at": {"x": n, "y": -n}, "zip": f"{n:05}"} for n in range(20)]
    assert table_of(winnow, {"version": 2, "route": {"stops": rows}})[1:6] == [
        "version: 2",
        "route:",
        " stops[20]: at.x,at.y,zip:str",
        "# all 20 rows: kind=delivery stop",
        "0,0,00000",
    ]


def test_a_map_of_records_is_a_table_with_absent_and_rare_keys(winnow):
    users = {f"u{n}": {"age": n, "rank": n * n} if n % 2 else {"age": n} for n in range(30)}
    users["u1"] = {"age": 1, "admin": True, "rank": 1}
    assert table_of(winnow, users)[1:5] == ["{30}: (key),age,rank", "u0,0,", "u1,1,1,admin@1=true", "u2,2,"]


def test_records_inside_a_row_follow_it_indented(winnow):
    lines = [{"product_code": n, "quantity_ordered": n + 1, "unit_price": n + 2} for n in range(6)]
    orders = [{"order": n, "lines": lines[n % 2 :]} for n in range(9)]
    assert table_of(winnow, orders)[1:5] == [
        "[9]: order",
        "0",
        " lines[6]: product_code,quantity_ordered,unit_price",
        " 0,1,2",
    ]


def test_runs_of_rows_share_a_heading_that_is_never_far_above(winnow):
    assert table_of(winnow, csv_text(), "stock.csv")[1:4] == [
        "[60]: item,count",
        "# next 20 rows: region=Northern district 0,warehouse=Warehouse number 0",
        "item0,0",
    ]
    rows = [{"region": f"The district of number {n // 120}", "n": n} for n in range(240)]
    assert [line.split()[2] for line in table_of(winnow, rows) if line.startswith("#")] == ["50", "50", "20"] * 2


def test_the_delimiter_is_chosen_by_cost(winnow):
    rows = [{"n": n, "name": f"Smith, Jo {n}", "city": f"Paris, TX {n}", "note": None if n else {}} for n in range(40)]
    assert table_of(winnow, rows)[2].count('"') == 0


def test_a_very_sparse_row_keeps_its_keys(winnow):
    rows = [{f"field_{k}": n * k for k in range(1, 21)} for n in range(20)] + [{"field_20": 5}]
    assert table_of(winnow, rows)[-1] == "={field_20:5}"


def test_a_value_stands_in_its_column_whatever_the_order_of_its_rows_keys(winnow):
    rows = [{"timestamp": n, "level": f"level {n}", "message": f"message {n}", "attempt": n * n} for n in range(9)]
    rows[3] = {"timestamp": 3, "message": "disk full", "attempt": 9, "level": "error"}
    label, *lines = table_of(winnow, rows)
    assert lines[4].replace("\t", ",") == "3,error,disk full,9,@order=0 2-3 1"
    assert "absent" not in label


def shuffled(value, chance):
    if not isinstance(value, dict):
        return value
    members = [(key, shuffled(inner, chance)) for key, inner in value.items() if chance.random() > 0.1]
    return dict(chance.sample(members, len(members)))


@pytest.mark.parametrize("width", [3, 40])
def test_any_order_of_nested_shared_and_rare_keys_is_restored_and_moves_no_value(winnow, width):
    chance = random.Random(width)
    rows = []
    for n in range(60):
        inner = {"latitude": n, "longitude": -n} | ({f"rare_{n}": True} if n % 7 == 0 else {})
        row = shuffled({"position": inner} | {f"measure_{k}": n * k for k in range(width)}, chance)
        rows.append(row | {"source": "the same station"} if n % 2 else {"source": "the same station"} | row)
    result = select(winnow, "data.json", rows)
    sidecar = sidecar_of(result)
    assert "# all 60 rows: source" in sidecar and "position.latitude" in sidecar
    assert not any("@" in cell for cell in sidecar.replace("\t", ",").split(",") if cell.startswith("measure_"))
    assert read_json(restore(winnow, result)) == TableDecoder(sidecar).document() == read_json(json.dumps(rows))


WIDE = [{f"c{k}": (n + 1) * (k + 1) % 97 for k in range(45)} for n in range(30)]


def test_a_wide_row_names_every_fifth_cell_though_another_format_would_cost_less(winnow):
    _, header, first, *_ = (line.replace("\t", ",") for line in table_of(winnow, WIDE))
    assert header.startswith("[30]: c0,c1,c2,c3,c4,c5=,c6,") and header.endswith(",c40=,c41,c42,c43,c44")
    assert first.startswith("1,2,3,4,5,c5=6,7,") and first.endswith(",c40=41,42,43,44,45")
    older = select(winnow, "data.json", WIDE, "--candidate-tier", "advanced")
    assert older["selected_tokens"] < select(winnow, "data.json", WIDE)["selected_tokens"]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("1,2,3", "3:3: expected the column's name and '='"),
        ("1,b=2,3,@order=2 1-2", "3:21: the order has a field twice"),
        ("1,b=2,3,@order=1-3", "3:19: the order has no such fields"),
        ("1,b=2,3,@order=", "3:16: expected a count"),
    ],
)
def test_a_damaged_landmark_or_order_is_refused(winnow, row, problem):
    write(winnow, "bad", f"[winnow/2 table view, lossless. On disk: JSON.]\n[1]: a,b=,c\n{row}\n")
    assert f"bad:{problem}" in winnow.error("restore", "bad")


def test_the_example_in_the_specification_means_what_it_says(winnow):
    page = (ROOT / "docs/reference/formats.md").read_text()
    payload = page.split("## table")[1].split("```\n")[1]
    write(winnow, "example", "[winnow/2 table view, lossless. On disk: JSON.]\n" + payload)
    assert page.split("Order 18 is `")[1].split("`")[0] in winnow.text("restore", "example")
