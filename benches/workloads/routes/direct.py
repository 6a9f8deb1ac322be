class Routes(object):
    class Route(object):
        def __init__(self, prefix, length, peer, cost):
            self.prefix = prefix
            self.length = length
            self.peer = peer
            self.cost = cost

    class IntIntPair(object):
        def __init__(self, cost, peer):
            self._0 = cost
            self._1 = peer

    def __init__(self):
        self.offers = {}
        self.learned = {}

    def reachable(self, prefix, length):
        return (prefix, length) in self.offers

    def best(self, prefix, length):
        offers = self.offers[prefix, length]
        best = offers[0]
        for offer in offers:
            if offer.cost < best.cost or offer.cost == best.cost and offer.peer < best.peer:
                best = offer
        return Routes.IntIntPair(best.cost, best.peer)

    def learnedFrom(self, peer, callback):
        routes = self.learned.get(peer, None)
        if routes is not None:
            for route in routes.itervalues():
                callback(route)

    def announce(self, route):
        routes = self.learned.get(route.peer, None)
        if routes is None:
            routes = self.learned[route.peer] = {}
        if routes.setdefault((route.prefix, route.length, route.cost), route) is not route:
            return
        network = route.prefix, route.length
        offers = self.offers.get(network, None)
        if offers is None:
            offers = self.offers[network] = []
        offers.append(route)

    def withdraw(self, route):
        routes = self.learned.get(route.peer, None)
        held = None if routes is None else routes.pop((route.prefix, route.length, route.cost), None)
        if held is not None:
            network = route.prefix, route.length
            offers = self.offers[network]
            offers.remove(held)
            if not offers:
                del self.offers[network]
