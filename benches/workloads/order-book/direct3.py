from dataclasses import dataclass
from enum import IntEnum

from handle import Handle
from sortedcontainers import SortedDict


class Side(IntEnum):
    BUY = 0
    SELL = 1


@dataclass(slots=True)
class OrderVal:
    id: int
    side: Side
    price: int
    quantity: int


class Order(Handle[OrderVal]):
    __slots__ = ()


@dataclass(slots=True)
class Level:
    orders: int = 0
    quantity: int = 0


class OrderBook:
    def __init__(self) -> None:
        self.by_id: dict[int, Order] = {}
        self.bids, self.asks = self.levels = SortedDict(), SortedDict()

    def find(self, id: int) -> Order | None:
        return self.by_id.get(id)

    def best_bid(self) -> int:
        return self.bids.peekitem()[0] if self.bids else 0

    def best_ask(self) -> int:
        return self.asks.peekitem(0)[0] if self.asks else 0

    def depth(self, side: Side, low: int, high: int) -> int:
        levels = self.levels[side]
        return sum([levels[price].quantity for price in levels.irange(low, high)])

    def place(self, order: Order) -> None:
        val = order.val
        self.by_id[val.id] = order
        level = self.levels[val.side].get(val.price)
        if level is None:
            level = self.levels[val.side][val.price] = Level()
        level.orders += 1
        level.quantity += val.quantity

    def fill(self, order: Order, quantity: int) -> None:
        val = order.val
        val.quantity -= quantity
        self.levels[val.side][val.price].quantity -= quantity

    def cancel(self, order: Order) -> None:
        val = order.val
        del self.by_id[val.id]
        level = self.levels[val.side][val.price]
        level.orders -= 1
        level.quantity -= val.quantity
        if level.orders == 0:
            del self.levels[val.side][val.price]
