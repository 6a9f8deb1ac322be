# -*- coding: utf-8 -*-
import copy
import pickle
import sys

from market import Market


def main(argv):
    market = Market()
    market.quote([19.99, 19.990000001, 20.0])
    assert market.priced(19.99) == 1
    market.dropCheapest()
    market.quoteThird(1.0)
    assert market.priced(19.99) == 0 and market.priced(1.0 / 3) == 1

    offer = Market.Offer("é", 0.1, 2 ** 32 - 1)
    market.offer(offer)
    offer.price = 0.2
    market.offered(reprice)
    market.offered(check_price)
    assert market.offersOf("é", -1) == 1 and market.offersAt(0.1) == 1

    tags = ["fish"]
    stall = Market.Stall(Market.StallVal(0.0, tags))
    stall.val = Market.StallVal(0.3, tags)
    market.open(stall)
    tags.append("fish")
    stall.val.tags.append("fish")
    stall.val.rent = 1.0
    try:
        stall.val = stall.val
        return 1
    except RuntimeError:
        assert market.rented(0.3) == 1 and market.tagged("fish") == 1
    market.close(stall)
    assert market.rented(0.3) == 0 and market.tagged("fish") == 0
    stall.release()
    stall.val = stall.val
    return 0


def reprice(offer):
    offer.price = 5.0


def check_price(offer):
    assert offer.price < 1.0


def target(*args):
    return main, None


def copies():
    market, stall = Market(), Market.Stall(Market.StallVal(0.5, []))
    market.visit(stall, 0.1)
    market.buy([u"é"])
    other = copy.copy(market)
    other.buy(["é"])
    assert (market.bought(["é"]), other.bought(["é"])) == (1, 2)
    for market, stall in [copy.deepcopy((market, stall)), pickle.loads(pickle.dumps((market, stall)))]:
        assert market.visited(stall, 0.1) == 1


if __name__ == "__main__":
    copies()
    sys.exit(main([]))
