from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple


class Route(NamedTuple):
    prefix: int
    length: int
    peer: int
    cost: int


class Routes:
    """A network has few offers, so `best` scans them."""

    def __init__(self) -> None:
        self.offers: dict[tuple[int, int], set[tuple[int, int]]] = defaultdict(set)
        self.learned: dict[int, set[Route]] = defaultdict(set)

    def reachable(self, prefix: int, length: int) -> bool:
        return (prefix, length) in self.offers

    def best(self, prefix: int, length: int) -> tuple[int, int]:
        return min(self.offers[prefix, length])

    def learned_from(self, peer: int) -> Iterator[Route]:
        return iter(self.learned.get(peer, ()))

    def announce(self, route: Route) -> None:
        self.learned[route.peer].add(route)
        self.offers[route.prefix, route.length].add((route.cost, route.peer))

    def withdraw(self, route: Route) -> None:
        routes = self.learned[route.peer]
        if route in routes:
            routes.remove(route)
            network = route.prefix, route.length
            offers = self.offers[network]
            offers.remove((route.cost, route.peer))
            if not offers:
                del self.offers[network]
