import "subject" =~ [=> makeOrderBook :DeepFrozen, => makeHandle :DeepFrozen]
exports (plan, replay)

def MIDDLE :Int := 1000000
def TICK :Int := 5

def plan(elements, dice) as DeepFrozen:
    def steps := [].diverge()
    def live := [].diverge()
    for order in (0..!(2 * elements)):
        def [side, tick] := dice.pick([["Buy", -TICK], ["Sell", TICK]])
        live.push(order)
        steps.extend([["place", order, side, MIDDLE + (tick * (1 + dice.skewed(elements // 8)))], ["quote", 0]])
        if (order >= elements):
            steps.push(["cancel", dice.draw(live)])
            steps.push([["depth", "fill"][order % 2], dice.pick(live), side, TICK * dice.roll(50)])
    return steps.snapshot()

def replay(_, steps, outcome) as DeepFrozen:
    def book := makeOrderBook()
    for step in (steps):
        def action := step[0]
        def id := 7000000000 + step[1]
        if (action == "quote"):
            outcome.answer(book.bestAsk() - book.bestBid())
        else if (action == "place"):
            def quantity := 100 + (step[1] % 400)
            book.place(makeHandle([=> id, "side" => step[2], "price" => step[3], => quantity]))
        else if (action == "cancel"):
            book.cancel(book.find(id))
        else if (action == "fill"):
            def order := book.find(id)
            book.fill(order, order.getVal()["quantity"] // 4)
        else:
            outcome.answer(book.depth(step[2], MIDDLE - step[3], MIDDLE + step[3]))
