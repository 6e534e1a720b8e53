"""A custom scanner. It tells of the reports in a CSV file that some in-house tool exports."""

import csv
from pathlib import Path

EXPORT = Path(__file__).with_name("reports.csv")


def scan(scanner):
    scanner.register("reports", levels=["team", "report"])
    last_seen = scanner.open("reports") or ""
    rows = list(csv.DictReader(EXPORT.read_text(encoding="utf-8").splitlines()))
    for row in rows:
        report = {"namespace": "reports://intranet", "name": f"{row['team']}/{row['report']}"}
        table = {"namespace": "postgres://default", "name": row["table"]}
        items = [
            {"type": "node", "kind": "dashboard", "owners": [row["team"]], **report},
            {"type": "flow", "job": report["name"], "source": table, "target": report},
        ]
        (scanner.add if row["changed"] > last_seen else scanner.touch)(items)
    scanner.end(complete=True, bookmark=max((row["changed"] for row in rows), default=last_seen))
