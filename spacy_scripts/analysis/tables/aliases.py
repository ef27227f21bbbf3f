"""Join the names that one person or thing has in different documents."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from shutil import copyfile
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ...aliases import ARTICLE, name_key
from ...formats.tables.character_rows import ALIAS_SEPARATOR
from ...formats.tables.schema import NAME_COLUMNS, TABLES
from ...formats.tables.store import TableFolder, parquet_writer
from ...linguistics.coreference.words import TITLES

_QUERY_NAMES = "names.json"


class _Person(NamedTuple):
    """A character of one document. `names` starts with the one that the tables use."""

    document: int
    names: list[str]
    pronouns: str | None


def write_renamed(tables: TableFolder, aliases: Mapping[str, str], folder: Path) -> None:
    """Copy the tables into an empty folder, with one name for each person and each alias."""
    columns = tables.table("characters", ["document_id", "name", "aliases", "pronouns"])
    people = [
        _Person(document, [name, *filter(None, others.split(ALIAS_SEPARATOR))], pronouns)
        for document, name, others, pronouns in zip(*columns.to_pydict().values(), strict=True)
    ]
    local: dict[str, str] = {}
    bearers: dict[str, set[str]] = defaultdict(set)
    for person, joined in zip(people, _join(people), strict=True):
        keys = list(map(name_key, [*person.names, joined]))
        name = next((aliases[key] for key in keys if key in aliases), joined)
        if name != person.names[0]:
            local[f"{person.document} {keys[0]}"] = name
        for key in keys:
            bearers[key].add(name)
    queries = {key: min(names) for key, names in bearers.items() if len(names) == 1}
    (folder / _QUERY_NAMES).write_text(json.dumps(queries | dict(aliases)))
    _copy(tables, folder, _arrays(local), _arrays(aliases))


def query_names(folder: Path) -> dict[str, str]:
    """For the `name_key` of each alias, the name that `write_renamed` gave its bearer."""
    return dict(json.loads((folder / _QUERY_NAMES).read_text()))


def _join(people: list[_Person]) -> list[str]:
    """Each person's name in the corpus.

    People with one full name are one. A bare surname is joined to a full name if only one has it.
    """
    full = [next(filter(None, map(_full_name, person.names)), None) for person in people]
    spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    families: dict[str, dict[tuple[str, str], str | None]] = defaultdict(dict)
    for person, words in zip(people, full, strict=True):
        if words:
            key = words[0].lower(), words[-1].lower()
            spellings[key][" ".join(words)] += 1
            families[key[1]][key] = families[key[1]].get(key) or person.pronouns
    keys: list[tuple[str, str] | None] = []
    for person, words in zip(people, full, strict=True):
        *titles, surname = person.names[0].lower().split()
        family = families.get(surname, {}) if all(t.rstrip(".") in TITLES for t in titles) else {}
        fitting = [k for k, own in family.items() if len({own, person.pronouns} - {None}) < 2]
        lone = fitting[0] if len(fitting) == 1 else None
        keys.append((words[0].lower(), words[-1].lower()) if words else lone)
    documents = Counter(
        key for key, _ in {(k, p.document) for k, p in zip(keys, people, strict=True)}
    )
    return [
        spellings[key].most_common(1)[0][0] if key and documents[key] > 1 else person.names[0]
        for key, person in zip(keys, people, strict=True)
    ]


def _full_name(name: str) -> list[str] | None:
    """Its words after any titles, if there are two or more. "Mrs. Tom Grey" may not be Tom."""
    words = name.split()
    titles = [word.lower().rstrip(".") for word in words[:-1]]
    start = max((k + 1 for k, title in enumerate(titles) if title in TITLES), default=0)
    words = words[start:]
    is_name = len(words) > 1 and words[0][0].isupper() and words[-1][0].isupper()
    is_described = is_name and words[0].lower() in ("the", "a", "an", "his", "her", "my")
    return words if is_name and not is_described and "mrs" not in titles else None


def _arrays(names: Mapping[str, str]) -> tuple[pa.Array, pa.Array]:
    return pa.array(names.keys(), pa.string()), pa.array(names.values(), pa.string())


def _copy(
    tables: TableFolder,
    folder: Path,
    local: tuple[pa.Array, pa.Array],
    listed: tuple[pa.Array, pa.Array],
) -> None:
    """`local` renames a document's id and a name key; `listed` a name key in any document."""

    def rename(cells: pa.Array, documents: pa.Array) -> pa.Array:
        keys = pc.replace_substring_regex(pc.utf8_lower(cells), ARTICLE, "")
        placed = pc.binary_join_element_wise(documents.cast(pa.string()), keys, " ")
        found = (
            new.take(pc.index_in(k, old)) for k, (old, new) in ((placed, local), (keys, listed))
        )
        return pc.coalesce(*found, cells)

    for table in TABLES:
        schema = tables.schema(table)
        if not (len(local[0]) or len(listed[0])):
            copyfile(tables.file(table), folder / f"{table}.parquet")
            continue
        with parquet_writer(folder / f"{table}.parquet", schema) as writer:
            for batch in tables.batches(table):
                columns = [
                    rename(cells, batch["document_id"])
                    if name in NAME_COLUMNS and name in TABLES[table].names
                    else cells
                    for name, cells in zip(schema.names, batch.columns, strict=True)
                ]
                writer.write_table(pa.table(columns, schema=schema))
    if tables.file("vectors").exists():
        copyfile(tables.file("vectors"), folder / "vectors.parquet")
