import "subject" =~ [=> makeRoutes :DeepFrozen]
exports (plan, replay)

def PEERS :Int := 32

def addressOf(network) as DeepFrozen:
    return ((((network // 16) * 0x9e3779b1) % 0x7f000) << 12) | ((network % 16) << 8)

def masked(address, length) as DeepFrozen:
    return (address >> (32 - length)) << (32 - length)

def plan(elements, dice) as DeepFrozen:
    def steps := [].diverge()
    def live := [].diverge()
    for i in (0..!(2 * elements)):
        def network := dice.roll(elements // 3)
        def length := (16 + (4 * (network % 8))).min(24)
        def prefix := masked(addressOf(network), length)
        live.push([=> prefix, => length, "peer" => dice.skewed(PEERS), "cost" => dice.roll(100)])
        steps.push(["announce", live.last()])
        if (i >= elements):
            steps.push(["withdraw", dice.draw(live)])
            steps.extend([for _ in (1..2) ["forward", addressOf(dice.roll(elements // 2))]])
            if ((i % (elements // 16)) == 0):
                steps.push(["dump", dice.roll(PEERS)])
    return steps.snapshot()

def replay(_, steps, outcome) as DeepFrozen:
    def table := makeRoutes()
    def show(route):
        outcome.member(route["prefix"] ^ route["cost"])
    for step in (steps):
        def action := step[0]
        def x := step[1]
        if (action == "announce"):
            table.announce(x)
        else if (action == "withdraw"):
            table.withdraw(x)
        else if (action == "dump"):
            table.learnedFrom(x, show)
        else:
            for length in ([24, 20, 16]):
                def prefix := masked(x, length)
                if (table.reachable(prefix, length)):
                    outcome.answer(table.best(prefix, length)[1])
                    break
