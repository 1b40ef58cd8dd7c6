"""How the `table` format looks to a reader."""

from conftest import ROOT
from data_support import ANY_SAVING, ORDERS, csv_text, select, sidecar_of, write


def table_of(winnow, value, name="data.json"):
    result = select(winnow, name, value, *ANY_SAVING)
    assert result["selected_format"] == "table"
    return sidecar_of(result).splitlines()


def test_the_label_names_the_file_and_its_shape_and_the_legend_has_only_what_is_used(winnow):
    assert table_of(winnow, ORDERS, "orders.json")[:3] == [
        "[winnow/1 table view, lossless. On disk: JSON, an array of 60 items. Code and edits must target the original, "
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


def test_the_example_in_the_specification_means_what_it_says(winnow):
    page = (ROOT / "docs/formats.md").read_text()
    payload = page.split("## table")[1].split("```\n")[1]
    write(winnow, "example", "[winnow/1 table view, lossless. On disk: JSON.]\n" + payload)
    assert page.split("Order 18 is `")[1].split("`")[0] in winnow.text("restore", "example")
