"""What the rivals on SQLite share."""
import sqlite3


def database(schema: str) -> sqlite3.Cursor:
    """A database in memory, with no journal, in one long transaction."""
    connection = sqlite3.connect(":memory:", isolation_level=None)
    return connection.executescript(f"PRAGMA journal_mode = OFF; {schema}; BEGIN")
