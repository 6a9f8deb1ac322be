from ranking import Handle, Ranking


class Level(object):
    def __init__(self):
        self.orders = 0
        self.quantity = 0


class OrderBook(object):
    Buy, Sell = range(2)
    Order = Handle

    class OrderVal(object):
        def __init__(self, id, side, price, quantity):
            self.id = id
            self.side = side
            self.price = price
            self.quantity = quantity

    def __init__(self):
        self.by_id = {}
        self.levels = [Ranking(), Ranking()]

    def find(self, id):
        return self.by_id.get(id, None)

    def bestBid(self):
        prices = self.levels[OrderBook.Buy].keys
        return prices[-1] if prices else 0

    def bestAsk(self):
        prices = self.levels[OrderBook.Sell].keys
        return prices[0] if prices else 0

    def depth(self, side, low, high):
        levels, total = self.levels[side], 0
        for at in range(levels.below(low), levels.below(high + 1)):
            total += levels.items[at].quantity
        return total

    def place(self, order):
        self.by_id[order.val.id] = order
        self.adjust(order.val, 1, order.val.quantity)

    def fill(self, order, quantity):
        order.val.quantity -= quantity
        self.adjust(order.val, 0, -quantity)

    def cancel(self, order):
        del self.by_id[order.val.id]
        self.adjust(order.val, -1, -order.val.quantity)

    def adjust(self, order, orders, quantity):
        levels = self.levels[order.side]
        at = levels.below(order.price)
        if at == len(levels.keys) or levels.keys[at] != order.price:
            levels.insert(at, order.price, Level())
        level = levels.items[at]
        level.quantity += quantity
        level.orders += orders
        if level.orders == 0:
            levels.delete(at)
