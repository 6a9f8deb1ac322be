import "ranking" =~ [=> makeHandle :DeepFrozen, => makeRanking :DeepFrozen]
exports (makeOrderBook, makeHandle)

# A level is its number of orders, and their quantity.
def makeOrderBook() as DeepFrozen:
    def byId := [].asMap().diverge()
    def bids := makeRanking()
    def asks := makeRanking()
    def sides := ["Buy" => bids, "Sell" => asks]
    def adjust(order, orders, quantity):
        def levels := sides[order["side"]]
        def price := order["price"]
        def prices := levels.getKeys()
        def at := levels.below(price)
        if ((at == prices.size()) || (prices[at] != price)):
            levels.insert(at, price, [orders, quantity].diverge())
        else:
            def level := levels.getItems()[at]
            level[0] += orders
            level[1] += quantity
            if (level[0] == 0):
                levels.delete(at)
    return object book:
        to find(id):
            return byId.fetch(id, fn { null })
        to bestBid():
            def prices := bids.getKeys()
            return if (prices.isEmpty()) { 0 } else { prices.last() }
        to bestAsk():
            def prices := asks.getKeys()
            return if (prices.isEmpty()) { 0 } else { prices[0] }
        to depth(side, low, high):
            def levels := sides[side]
            var total := 0
            for level in (levels.getItems().slice(levels.below(low), levels.below(high + 1))):
                total += level[1]
            return total
        to place(order):
            def val := order.getVal()
            byId[val["id"]] := order
            adjust(val, 1, val["quantity"])
        to fill(order, quantity):
            def val := order.getVal()
            order.setVal(val.with("quantity", val["quantity"] - quantity))
            adjust(val, 0, -quantity)
        to cancel(order):
            def val := order.getVal()
            byId.removeKey(val["id"])
            adjust(val, -1, -(val["quantity"]))
