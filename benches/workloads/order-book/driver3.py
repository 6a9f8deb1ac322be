import driver
from driver import CANCEL, FILL, FIRST_ID, MIDDLE, PLACE, QUOTE, TICK
from subject import Order, OrderBook, OrderVal, Side
from workload import Step


class Driver(driver.Driver):
    def replay(self, elements: int, steps: list[Step]) -> None:
        book, sides = OrderBook(), list(Side)
        for step in steps:
            action = step.action
            if action == PLACE:
                book.place(Order(OrderVal(FIRST_ID + step.x, sides[step.y], step.z, 100 + step.x % 400)))
            elif action == FILL:
                order = book.find(FIRST_ID + step.x)
                book.fill(order, order.val.quantity // 4)
            elif action == CANCEL:
                book.cancel(book.find(FIRST_ID + step.x))
            elif action == QUOTE:
                self.answer(book.best_ask() - book.best_bid())
            else:
                self.answer(book.depth(sides[step.y], MIDDLE - TICK * step.z, MIDDLE + TICK * step.z))
