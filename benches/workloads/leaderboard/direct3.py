from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from handle import Handle
from sortedcontainers import SortedKeyList


@dataclass(slots=True)
class PlayerVal:
    id: int
    score: int


class Player(Handle[PlayerVal]):
    __slots__ = ()


class Leaderboard:
    def __init__(self) -> None:
        self.players = SortedKeyList(key=attrgetter("val.score"))

    def rank(self, score: int) -> int:
        return 1 + len(self.players) - self.players.bisect_key_right(score)

    def score_at(self, place: int) -> int:
        return self.players[-1 - place].val.score if place < len(self.players) else 0

    def between(self, low: int, high: int) -> Iterator[Player]:
        return self.players.irange_key(low, high)

    def enter(self, player: Player) -> None:
        self.players.add(player)

    def award(self, player: Player, points: int) -> None:
        self.players.remove(player)
        player.val.score += points
        self.players.add(player)

    def quit(self, player: Player) -> None:
        self.players.discard(player)
