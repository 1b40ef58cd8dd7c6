"""Compares `winnow query` with DuckDB on varied queries over real files of each format, and fails if one differs.

The files come from npm, PyPI and Debian packages. Reals may differ by a part in a billion, since sums are added in
another order.
"""

import gzip
import json
import math
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

from common import WINNOW, pip, work_folder
from data_corpus import fetch_file
from query_common import duckdb_command

VEGA = "airports.csv birdstrikes.csv flights-airport.csv seattle-weather.csv zipcodes.csv unemployment.tsv"
VEGA += " earthquakes.json flights-200k.json miserables.json movies.json"


@dataclass(frozen=True)
class Case:
    files: str
    sql: str
    peer_sql: str = ""  # where DuckDB needs other words; otherwise `data` becomes the file
    peer_table: str = ""  # FILE#PART, for `data` in a format that DuckDB does not read
    path: str = ""


FEATURES = "(SELECT unnest(features) AS f FROM 'earthquakes.json')"
CASES = [
    Case("zipcodes.csv", "SELECT zip_code, city, latitude FROM data WHERE state = 'MA' ORDER BY 1 LIMIT 20"),
    Case(
        "zipcodes.csv", "SELECT state, count(*), avg(longitude) FROM data GROUP BY 1 HAVING count(*) > 999 ORDER BY 1"
    ),
    Case("zipcodes.csv", "SELECT count(DISTINCT county) FROM data WHERE latitude BETWEEN 40 AND 41.5"),
    Case("airports.csv", "SELECT iata, name FROM data WHERE name LIKE '%,%' OR iata IN ('0E0', '0E8') ORDER BY 1"),
    Case("airports.csv", "SELECT * FROM data ORDER BY latitude DESC LIMIT 5 OFFSET 2"),
    Case(
        "birdstrikes.csv",
        'SELECT "Wildlife Size", sum("Cost Total $"), count("Speed IAS in knots") FROM data GROUP BY 1 ORDER BY 1',
    ),
    Case("seattle-weather.csv", "SELECT weather, median(wind), stddev(temp_max) FROM data GROUP BY 1 ORDER BY 1"),
    Case(
        "seattle-weather.csv",
        "SELECT date, temp_max - lag(temp_max) OVER (ORDER BY date) FROM data WHERE date >= '2015-12-01' ORDER BY 1",
    ),
    Case(
        "flights-airport.csv airports.csv",
        "SELECT a.state, b.state, sum(count) FROM 'flights-airport.csv' JOIN 'airports.csv' a ON a.iata = origin"
        " JOIN 'airports.csv' b ON b.iata = destination GROUP BY 1, 2 ORDER BY 3 DESC LIMIT 10",
    ),
    Case("zipcodes.csv.gz", "SELECT substr(zip_code, 1, 1), count(*) FROM data GROUP BY 1 ORDER BY 1"),
    Case("unemployment.tsv", "SELECT count(*), min(rate), max(rate), sum(id) FROM data"),
    Case("unemployment.tsv", "SELECT id, rate FROM data WHERE rate > (SELECT 3 * avg(rate) FROM data) ORDER BY 1"),
    Case(
        "unemployment.tsv",
        "SELECT CASE WHEN rate < 0.1 THEN 'low' ELSE 'high' END, count(*) FROM data GROUP BY 1 ORDER BY 1",
    ),
    Case("movies.json", 'SELECT "Major Genre", avg("IMDB Rating") FROM data GROUP BY 1 ORDER BY 1 NULLS FIRST'),
    Case("movies.json", 'SELECT count(*) FROM data WHERE Director IS NULL AND "US Gross" > "Production Budget"'),
    Case(
        "movies.json",
        'SELECT Director, max("US Gross") FROM data a WHERE (SELECT count(*) FROM data b WHERE b.Director = a.Director)'
        " > 12 GROUP BY 1 ORDER BY 1",
    ),
    Case(
        "flights-200k.json",
        "SELECT quantile(delay, 0.95), sum(distance), max(time) FROM data",
        "SELECT quantile_cont(delay, 0.95), sum(distance), max(time) FROM data",
    ),
    Case(
        "earthquakes.json",
        "SELECT id, properties.mag, geometry.coordinates FROM data ORDER BY 2 DESC, 1 LIMIT 8",
        f"SELECT f.id, f.properties.mag, f.geometry.coordinates FROM {FEATURES} ORDER BY 2 DESC, 1 LIMIT 8",
    ),
    Case(
        "earthquakes.json",
        "SELECT properties.net, max(geometry.coordinates->>2) FROM data GROUP BY 1 ORDER BY 1",
        f"SELECT f.properties.net, max(f.geometry.coordinates[3]) FROM {FEATURES} GROUP BY 1 ORDER BY 1",
        path=".features",
    ),
    Case(
        "miserables.json",
        'SELECT name, sum(value) FROM nodes JOIN links ON source = "index" GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 9',
        "SELECT n.name, sum(l.value) FROM (SELECT unnest(nodes) AS n FROM data) JOIN (SELECT unnest(links) AS l FROM"
        " data) ON l.source = n.index GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 9",
    ),
    Case(
        "countries.json",
        "SELECT name.common, count(*) FROM data, json_each(borders) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 9",
        "SELECT name.common, count(*) FROM data, unnest(borders) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 9",
    ),
    Case(
        "countries.json",
        "SELECT translations.jpn.common, independent, area FROM data"
        " WHERE landlocked AND languages.fra IS NOT NULL ORDER BY 3",
    ),
    Case(
        "mime-db.json",
        "SELECT key, compressible FROM data WHERE source = 'nginx' ORDER BY 1",
        "SELECT key, (value->'compressible')::BOOLEAN FROM read_text('mime-db.json'), json_each(content)"
        " WHERE (value->>'source') = 'nginx' ORDER BY 1",
    ),
    Case("HumanEval.jsonl.gz", "SELECT count(*), sum(length(prompt)), max(length(test)) FROM data"),
    Case("HumanEval.jsonl.gz", "SELECT task_id, prompt FROM data WHERE prompt ILIKE '%palindrome%' ORDER BY 1"),
    Case("HumanEval.jsonl", "SELECT entry_point, count(*) FROM data GROUP BY 1 HAVING count(*) > 1 ORDER BY 1"),
    Case(
        "HumanEval.jsonl",
        r"SELECT task_id FROM data WHERE canonical_solution REGEXP 'import (math|re)\b' ORDER BY 1",
        r"SELECT task_id FROM data WHERE regexp_matches(canonical_solution, 'import (math|re)\b') ORDER BY 1",
    ),
    Case(
        "regexes.yaml",
        "SELECT brand_replacement, count(*), count(regex_flag) FROM data GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 12",
        peer_table="regexes.yaml#device_parsers",
    ),
    Case(
        "regexes.yaml",
        "SELECT regex, os_v1_replacement FROM data WHERE os_replacement = 'Windows' ORDER BY 1, 2 NULLS FIRST",
        peer_table="regexes.yaml#os_parsers",
        path="os_parsers",
    ),
    Case(
        "regexes.yaml",
        "SELECT count(*), sum(length(regex)), count(DISTINCT family_replacement) FROM data",
        peer_table="regexes.yaml#user_agent_parsers",
        path="user_agent_parsers",
    ),
    Case(
        "datasets.xlsx",
        'SELECT Species, avg("Sepal.Length"), max("Petal.Width") FROM data GROUP BY 1 ORDER BY 1',
        peer_table="datasets.xlsx#iris",
    ),
    Case(
        "datasets.xlsx",
        "SELECT * FROM data WHERE mag > 5.6 AND depth < 100 ORDER BY lat",
        peer_table="datasets.xlsx#quakes",
        path="quakes",
    ),
    Case(
        "datasets.xlsx",
        "SELECT cyl, hp / wt, rank() OVER (PARTITION BY cyl ORDER BY mpg) FROM data ORDER BY 2",
        peer_table="datasets.xlsx#mtcars",
        path="mtcars",
    ),
    Case(
        "deaths.xlsx",
        'SELECT Name, Age, "Has kids", "Date of birth" FROM data WHERE "Date of birth" IS NOT NULL ORDER BY 4',
        'SELECT Name, Age, "Has kids", "Date of birth"::DATE FROM data ORDER BY 4',
        peer_table="deaths.xlsx#arts!A5:F15",
    ),
]


def gather_files(work: Path) -> Path:
    folder = work / "query-files"
    if folder.exists():
        return folder
    members = {name: ("vega-datasets@3.2.1", f"data/{name}") for name in VEGA.split()} | {
        "countries.json": ("world-countries@5.1.0", "countries.json"),
        "mime-db.json": ("mime-db@1.54.0", "db.json"),
        "regexes.yaml": ("uap-core@0.18.0", "regexes.yaml"),
    }
    files = {name: fetch_file(package, member, work).read_bytes() for name, (package, member) in members.items()}
    pip("download", "--no-deps", "--dest", work, "human-eval==1.0.3")
    with zipfile.ZipFile(next(work.glob("human_eval-*.whl"))) as wheel:
        files["HumanEval.jsonl.gz"] = wheel.read("human_eval/data/HumanEval.jsonl.gz")
    files["HumanEval.jsonl"] = gzip.decompress(files["HumanEval.jsonl.gz"])
    files["zipcodes.csv.gz"] = gzip.compress(files["zipcodes.csv"])
    subprocess.run(["apt-get", "download", "-qq", "r-cran-readxl"], cwd=work, check=True)
    subprocess.run(["dpkg-deb", "-x", next(work.glob("r-cran-readxl_*.deb")), work / "readxl"], check=True)
    files |= {path.name: path.read_bytes() for path in (work / "readxl").rglob("*.xlsx")}
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def is_same(ours: object, theirs: object) -> bool:
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(is_same, ours, theirs))
    if isinstance(ours, bool) != isinstance(theirs, bool):
        return False
    if isinstance(ours, int | float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-12)
    return ours == theirs


def peer_arguments(case: Case) -> list[str]:
    sql = case.peer_sql or case.sql
    if case.peer_table:
        return [sql, f"data={case.peer_table}"]
    return [sql.replace("FROM data", f"FROM '{case.files}'")]


def main() -> None:
    work = work_folder(__doc__)
    folder = gather_files(work)
    duckdb = duckdb_command(work)
    failures = 0
    for case in CASES:
        command = [str(WINNOW), "query", *case.files.split(), case.sql, "--path", case.path, "--budget", "100000"]
        ours = json.loads(subprocess.check_output([*command, "--json"], cwd=folder))["rows"]
        theirs = json.loads(subprocess.check_output([*duckdb, *peer_arguments(case)], cwd=folder).splitlines()[0])
        agrees = bool(ours) and is_same(ours, theirs)
        print(f"{'same' if agrees else 'DIFFERENT'}  {len(ours):3} rows  {case.files}: {case.sql}", flush=True)
        if not agrees:
            print(f"  winnow: {ours}\n  DuckDB: {theirs}")
        failures += not agrees
    print(f"{len(CASES) - failures} passed, {failures} failed")
    raise SystemExit(failures > 0)


if __name__ == "__main__":
    main()
