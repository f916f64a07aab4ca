"""The SQLite file of compiled packs. It is never changed in place: an update replaces the whole file."""

import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from datetime import date
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from housecheck.knowledge.names import normalise_all
from housecheck.knowledge.packs.listing import Listing
from housecheck.knowledge.record import Kind, Market, Rule, Source

FILE_NAME = "packs.sqlite"

# Raise this when the tables, `Listing` or `normalise` change, so that an older file is not misread.
_FORMAT = 1
_SHORTEST_KEY = 3
_KEYS_REMEMBERED = 2048
_QUERIES_BEFORE_LOADING_KEYS = 5000
_SCHEMA = f"""
    PRAGMA user_version = {_FORMAT};
    CREATE TABLE packs (rank INTEGER, title TEXT PRIMARY KEY, date TEXT, credit TEXT, licence TEXT);
    CREATE TABLE listings (id INTEGER PRIMARY KEY, pack TEXT, facts TEXT);
    CREATE TABLE names (
        key TEXT, listing INTEGER, is_alias INTEGER, PRIMARY KEY (key, listing)
    ) WITHOUT ROWID;
"""
_FIND = """
    SELECT title, facts FROM names JOIN listings ON id = listing JOIN packs ON title = pack
    WHERE key = ? ORDER BY rank, is_alias, id
"""
_HAS_RULES = (
    """SELECT 1 FROM names JOIN listings ON id = listing WHERE key = ? AND instr(facts, '"rules":')"""
)

log = logging.getLogger(__name__)


class Installed:
    """One version of the file, read only."""

    def __init__(self, connection: sqlite3.Connection):
        self._connection = connection
        self.listings = lru_cache(_KEYS_REMEMBERED)(self._listings)
        self.sources = cache(self._sources)
        self._asked = 0

    def _listings(self, key: str) -> list[tuple[str, Listing]]:
        """Everything listed under a normalised name, each with its pack's title."""
        self._asked += 1
        if self._asked > _QUERIES_BEFORE_LOADING_KEYS and key not in self._keys:
            return []
        return [(title, _load(facts)) for title, facts in self._rows(_FIND, key)]

    def has_rules(self, key: str) -> bool:
        """Far quicker than reading the listings to find that there are none."""
        return bool(self._rows(_HAS_RULES, key))

    @cached_property
    def _keys(self) -> frozenset[str]:
        """Most look-ups find nothing. Loading these would slow one scan, but soon pays in a batch."""
        return frozenset(key for (key,) in self._rows("SELECT key FROM names"))

    def _sources(self) -> list[Source]:
        rows = self._rows("SELECT title, date, credit, licence FROM packs ORDER BY rank")
        return [Source(title, date.fromisoformat(day), *terms) for title, day, *terms in rows]

    def size(self, title: str) -> int:
        return sum(count for (count,) in self._rows("SELECT count(*) FROM listings WHERE pack = ?", title))

    def copy_to(self, target: sqlite3.Connection) -> bool:
        """Whether it was sound, and so copied."""
        if self._rows("PRAGMA quick_check") != [("ok",)]:
            return False
        self._connection.backup(target)
        return True

    def close(self) -> None:
        self._connection.close()

    def _rows(self, query: str, *values: str) -> list[Any]:
        try:
            return self._connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError:
            # The core still answers, and a name that is left unknown is never reported as safe.
            _warn_unusable()
            return []


def open_installed(path: Path) -> Installed | None:
    with suppress(sqlite3.DatabaseError):
        address = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
        connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        with suppress(sqlite3.DatabaseError):
            if connection.execute("PRAGMA user_version").fetchone() == (_FORMAT,):
                return Installed(connection)
        connection.close()
        _warn_unusable()
    return None


def _warn_unusable() -> None:
    log.warning("The reference packs are damaged or out of date. Run `housecheck data update`.")


def write(path: Path, old: Installed | None, packs: Sequence[tuple[int, Source, list[Listing]]]) -> None:
    """Makes a new file at `path`: the old one's packs, with these, each given with its rank, put in."""
    with closing(sqlite3.connect(path)) as connection, connection:
        if not (old and old.copy_to(connection)):
            connection.executescript(_SCHEMA)
        for rank, source, listings in packs:
            _replace(connection, rank, source, listings)


def _replace(connection: sqlite3.Connection, rank: int, source: Source, listings: list[Listing]) -> None:
    title = source.title
    connection.execute("DELETE FROM names WHERE listing IN (SELECT id FROM listings WHERE pack = ?)", [title])
    connection.execute("DELETE FROM listings WHERE pack = ?", [title])
    connection.execute(
        "REPLACE INTO packs VALUES (?, ?, ?, ?, ?)",
        [rank, title, source.date.isoformat(), source.credit, source.licence],
    )
    (first,) = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM listings").fetchone()
    numbered = list(enumerate(listings, first))
    connection.executemany(
        "INSERT INTO listings VALUES (?, ?, ?)", ((number, title, _dump(each)) for number, each in numbered)
    )
    connection.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", _keys(numbered))


def _keys(numbered: list[tuple[int, Listing]]) -> Iterator[tuple[str, int, bool]]:
    names = [
        (" ".join(name.split()), number, place > 0)
        for number, listing in numbered
        for place, name in enumerate((listing.name, *listing.aliases))
    ]
    for key, (_, number, is_alias) in zip(normalise_all(name for name, *_ in names), names, strict=True):
        if len(key) >= _SHORTEST_KEY and not key.replace(".", "").isdigit():
            yield key, number, is_alias


def _dump(listing: Listing) -> str:
    facts = {field: getattr(listing, field) for field in Listing.__dataclass_fields__ if field != "aliases"}
    return json.dumps({field: value for field, value in facts.items() if value}, default=asdict)


def _load(text: str) -> Listing:
    facts: dict[str, Any] = {
        field: tuple(value) if isinstance(value, list) else value for field, value in json.loads(text).items()
    }
    facts["category"] = Kind(facts["category"])
    facts["rules"] = tuple(
        Rule(**rule | {"market": Market(rule["market"]), "kind": Kind(rule["kind"])})
        for rule in facts.get("rules", ())
    )
    return Listing(**facts)
