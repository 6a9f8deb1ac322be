exports (makeRoutes)

def makeRoutes() as DeepFrozen:
    def offers := [].asMap().diverge()
    def learned := [].asMap().diverge()
    return object table:
        to reachable(prefix, length):
            return offers.contains([prefix, length])
        to best(prefix, length):
            return offers[[prefix, length]][0]
        to learnedFrom(peer, callback):
            for route in (learned.fetch(peer, fn { [] })):
                callback(route)
        to announce(route):
            def peer := route["peer"]
            def routes := learned.fetch(peer, fn { learned[peer] := [].asMap().diverge() })
            def key := [route["prefix"], route["length"], route["cost"]]
            if (!(routes.contains(key))):
                routes[key] := route
                def network := key.slice(0, 2)
                offers[network] := offers.fetch(network, fn { [] }).with([key[2], peer]).sort()
        to withdraw(route):
            def routes := learned.fetch(route["peer"], fn { [] })
            def key := [route["prefix"], route["length"], route["cost"]]
            if (routes.contains(key)):
                routes.removeKey(key)
                def network := key.slice(0, 2)
                def all := offers[network]
                if (all.size() == 1):
                    offers.removeKey(network)
                else:
                    def at := all.indexOf([key[2], route["peer"]])
                    offers[network] := all.slice(0, at) + all.slice(at + 1, all.size())
