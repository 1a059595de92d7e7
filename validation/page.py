"""Keeps each test's latest rows, and writes the manual's page from them."""

import json
from collections import Counter

from validation.rows import FAIL, MISS, PASS, REPORTED, Row

INTRODUCTION = """# Validation

<!-- Written by `make validate` from validation/measured.json. Change the comparisons in validation/, not this page. -->

Each row is the latest measurement of one comparison with a paper, a peer or theory.

```sh
make validate               # runs them all, in over an hour, and renews this page
make validate ONLY=beads    # renews the rows of the tests that match, as pytest's -k does, and keeps the rest
```

Cases that are named here are reference data, found through `RIPRAP_SHARED`. Without it their rows stay as they are.
Each instruction set rounds in its own way, so on another processor the rows of grains move as with another seed.

| Verdict | Rows | Meaning |
|---|---|---|
"""
MEANINGS = {
    PASS: "Within its bound",
    FAIL: "Out of its bound, and `make validate` fails",
    MISS: "Out of its bound, for the reason given under the table",
    REPORTED: "Shown beside the source's value, with no bound",
}


def read_store(path):
    """By file of tests: its `about`, and under `tests` the rows of each test."""
    return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def write_store(path, store):
    path.write_text(json.dumps(store, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def table_line(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def section(about, rows):
    heading, _, text = about.partition("\n")
    reasons = list(dict.fromkeys(row.reason for row in rows if row.reason))
    lines = [f"\n## {heading.removesuffix('.')}\n", *([text.strip() + "\n"] if text else [])]
    lines += [table_line("Quantity", "Source", "Expected", "Measured", "Verdict"), "|---|---|---|---|---|"]
    for row in rows:
        verdict = f"**{row.verdict}**" if row.verdict in (FAIL, MISS) else row.verdict
        note = f" ({reasons.index(row.reason) + 1})" if row.reason else ""
        lines.append(table_line(row.quantity, row.source, row.expected, row.measured, verdict + note))
    lines += [""] if reasons else []
    lines += [f"{number}. {reason}" for number, reason in enumerate(reasons, 1)]
    return "\n".join(lines) + "\n"


def page(store):
    files = [
        (file["about"], [Row(**row) for rows in file["tests"].values() for row in rows])
        for _, file in sorted(store.items())
    ]
    counts = Counter(row.verdict for _, rows in files for row in rows)
    key = "".join(table_line(verdict, str(counts[verdict]), text) + "\n" for verdict, text in MEANINGS.items())
    return INTRODUCTION + key + "".join(section(about, rows) for about, rows in files if rows)
