from collections.abc import Iterator

from database import database
from direct3 import Route


class Routes:
    def __init__(self) -> None:
        self.run = database("""
            CREATE TABLE routes (prefix, length, peer, cost, PRIMARY KEY (prefix, length, cost, peer)) WITHOUT ROWID;
            CREATE INDEX by_peer ON routes (peer)""").execute

    def reachable(self, prefix: int, length: int) -> bool:
        query = "SELECT 1 FROM routes WHERE prefix = ? AND length = ? LIMIT 1"
        return self.run(query, (prefix, length)).fetchone() is not None

    def best(self, prefix: int, length: int) -> tuple[int, int]:
        query = "SELECT cost, peer FROM routes WHERE prefix = ? AND length = ? ORDER BY cost, peer LIMIT 1"
        return self.run(query, (prefix, length)).fetchone()

    def learned_from(self, peer: int) -> Iterator[Route]:
        return map(Route._make, self.run("SELECT * FROM routes WHERE peer = ?", (peer,)))

    def announce(self, route: Route) -> None:
        self.run("INSERT OR IGNORE INTO routes VALUES (?, ?, ?, ?)", route)

    def withdraw(self, route: Route) -> None:
        self.run("DELETE FROM routes WHERE prefix = ? AND length = ? AND peer = ? AND cost = ?", route)
