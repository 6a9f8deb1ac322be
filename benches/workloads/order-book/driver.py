from subject import OrderBook
from workload import Step, Workload

PLACE, FILL, CANCEL, QUOTE, DEPTH = range(5)
MIDDLE = 1000000
TICK = 5
FIRST_ID = 7000000000


class Driver(Workload):
    def plan(self, elements):
        steps, live = [], []
        for order in range(2 * elements):
            side = self.roll(2)
            price = MIDDLE + (TICK if side else -TICK) * (1 + self.skewed(elements // 8))
            live.append(order)
            steps += [Step(PLACE, order, side, price), Step(QUOTE)]
            if order >= elements:
                steps.append(Step(CANCEL, self.draw(live)))
                steps.append(Step(FILL if order % 2 else DEPTH, self.pick(live), side, self.roll(50)))
        return steps

    def replay(self, elements, steps):
        book, sides = OrderBook(), [OrderBook.Buy, OrderBook.Sell]
        for step in steps:
            id = FIRST_ID + step.x
            if step.action == PLACE:
                book.place(OrderBook.Order(OrderBook.OrderVal(id, sides[step.y], step.z, 100 + step.x % 400)))
            elif step.action == FILL:
                order = book.find(id)
                book.fill(order, order.val.quantity // 4)
            elif step.action == CANCEL:
                book.cancel(book.find(id))
            elif step.action == QUOTE:
                self.answer(book.bestAsk() - book.bestBid())
            else:
                self.answer(book.depth(sides[step.y], MIDDLE - TICK * step.z, MIDDLE + TICK * step.z))
