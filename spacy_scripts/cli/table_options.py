"""Options and printing that `search`, `why`, `count` and `export` share."""

import io
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import ScriptsError

if TYPE_CHECKING:
    import pyarrow as pa

Annotations = Annotated[
    list[Path],
    typer.Argument(help="The output of `annotate`: files or folders. Or exported Parquet tables."),
]
AliasFile = Annotated[
    Path | None,
    typer.Option(help="Names to join: a CSV with a name and then its aliases on each line."),
]
Conditions = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN=VALUE", help="Only these events, as in modality=asserted."),
]
MinScore = Annotated[
    float, typer.Option(min=0, max=1, help="The weakest match to count; 1 is word for word.")
]
Caching = Annotated[bool, typer.Option(help="Keep the tables and the index for the next run.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print a line of JSON for each row.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]


def listed(values: list[str] | None) -> list[str]:
    """The items of an option that may be repeated, or have commas."""
    return [item.strip() for value in values or [] for item in value.split(",") if item.strip()]


def read_conditions(conditions: list[str] | None) -> dict[str, list[str]]:
    """The values that --where allows in each column."""
    allowed: dict[str, list[str]] = {}
    for condition in conditions or []:
        column, equals, value = condition.partition("=")
        if not equals:
            raise ScriptsError(f"--where takes COLUMN=VALUE, but got {condition!r}.")
        allowed.setdefault(column.strip().lower(), []).append(value)
    return allowed


def check_one_format(as_json: bool, as_csv: bool) -> None:
    """Refuse both at once."""
    if as_json and as_csv:
        raise ScriptsError("Give --json or --csv, not both.")


def print_rows(table: "pa.Table", as_json: bool) -> None:
    """Print a table for another program, as JSON lines or as CSV."""
    from ..formats.spreadsheet import write_csv

    if as_json:
        for batch in table.to_batches(1024):
            for row in batch.to_pylist():
                print(json.dumps(row))
    else:
        write_csv(data := io.BytesIO(), table.schema, [table], mark=False)
        print(data.getvalue().decode(), end="")
