from collections.abc import Iterator

from database import database
from direct3 import Player, PlayerVal


class Leaderboard:
    def __init__(self) -> None:
        self.run = database("""
            CREATE TABLE players (id INTEGER PRIMARY KEY, score); CREATE INDEX by_score ON players (score)""").execute

    def rank(self, score: int) -> int:
        return self.run("SELECT 1 + count(*) FROM players WHERE score > ?", (score,)).fetchone()[0]

    def score_at(self, place: int) -> int:
        row = self.run("SELECT score FROM players ORDER BY score DESC LIMIT 1 OFFSET ?", (place,)).fetchone()
        return row[0] if row else 0

    def between(self, low: int, high: int) -> Iterator[Player]:
        for row in self.run("SELECT * FROM players WHERE score BETWEEN ? AND ?", (low, high)):
            yield Player(PlayerVal(*row))

    def enter(self, player: Player) -> None:
        self.run("INSERT INTO players VALUES (?, ?)", (player.val.id, player.val.score))

    def award(self, player: Player, points: int) -> None:
        player.val.score += points
        self.run("UPDATE players SET score = ? WHERE id = ?", (player.val.score, player.val.id))

    def quit(self, player: Player) -> None:
        self.run("DELETE FROM players WHERE id = ?", (player.val.id,))
