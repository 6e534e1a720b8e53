"""Drives a workspace through the command line, for the `operator` fixture."""

import csv
import json
from pathlib import Path

from lineage_pipeline_tests.trees import write_tree


class Operator:
    """Works on a lineage.yaml in the current folder, through the command line."""

    def __init__(self, lineage, folder):
        self.run, self.folder = lineage, folder

    def configure(self, text):
        write_tree(self.folder, {"lineage.yaml": f"vendor: false\nparallel: 1\n{text}"})

    def ask(self, *arguments):
        result = self.run(*arguments, "--json")
        assert (result.code, result.err) == (0, "")
        return json.loads(result.out)

    def sweep(self, name, *flags):
        """Gives the outcome."""
        self.last = self.run("sweep", name, *flags)
        return self.ask("status", name)["last_outcome"]

    def columns(self):
        with Path("lineage-out/column_edges.csv").open() as file:
            rows = [row for row in csv.DictReader(file) if row["kind"] == "direct" and row["src_column"]]
        return {f"{r['src_dataset']}.{r['src_column']} -> {r['dst_dataset']}.{r['dst_column']}" for r in rows}

    def edges(self):
        with (self.folder / "lineage-out/lineage_edges.csv").open(encoding="utf-8-sig") as file:
            return {(row["target_job_name"], row["edge_kind"], row["src_dataset_name"]) for row in csv.DictReader(file)}

    def targets(self):
        return {edge.partition(" -> ")[2].split(".")[-2] for edge in self.columns()}

    def gaps(self):
        gaps = map(json.loads, Path("lineage-out/errors.jsonl").read_text().splitlines())
        return {(gap["code"], gap["file"] or gap["source"]) for gap in gaps}

    def files_holding(self, text):
        return [path.name for path in self.folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def views(names):
    return {f"{name}.sql": f"CREATE VIEW {name} AS SELECT id FROM orders;" for name in names}
