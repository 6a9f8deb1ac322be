from database import database
from direct3 import Order, OrderVal, Side


class OrderBook:
    def __init__(self) -> None:
        self.run = database("""
            CREATE TABLE orders (id INTEGER PRIMARY KEY, side, price, quantity);
            CREATE INDEX by_price ON orders (side, price, quantity)""").execute

    def find(self, id: int) -> Order | None:
        row = self.run("SELECT * FROM orders WHERE id = ?", (id,)).fetchone()
        return row and Order(OrderVal(*row))

    def best_bid(self) -> int:
        return self.run("SELECT max(price) FROM orders WHERE side = 0").fetchone()[0] or 0

    def best_ask(self) -> int:
        return self.run("SELECT min(price) FROM orders WHERE side = 1").fetchone()[0] or 0

    def depth(self, side: Side, low: int, high: int) -> int:
        query = "SELECT sum(quantity) FROM orders WHERE side = ? AND price BETWEEN ? AND ?"
        return self.run(query, (+side, low, high)).fetchone()[0] or 0

    def place(self, order: Order) -> None:
        val = order.val
        self.run("INSERT INTO orders VALUES (?, ?, ?, ?)", (val.id, +val.side, val.price, val.quantity))

    def fill(self, order: Order, quantity: int) -> None:
        order.val.quantity -= quantity
        self.run("UPDATE orders SET quantity = ? WHERE id = ?", (order.val.quantity, order.val.id))

    def cancel(self, order: Order) -> None:
        self.run("DELETE FROM orders WHERE id = ?", (order.val.id,))
