from subject import Routes
from workload import Step, Workload, scramble

ANNOUNCE, WITHDRAW, FORWARD, DUMP = range(4)
PEERS = 32


def address_of(network):
    return scramble(network // 16) % 0x7f000 << 12 | network % 16 << 8


def masked(address, length):
    return address >> (32 - length) << (32 - length)


def route_of(step):
    return Routes.Route(step.x, step.y, step.z % PEERS, step.z // PEERS)


class Driver(Workload):
    def plan(self, elements):
        steps, live = [], []
        for i in range(2 * elements):
            network = self.roll(elements // 3)
            length = min(16 + 4 * (network % 8), 24)
            offer = self.skewed(PEERS) + PEERS * self.roll(100)
            live.append(len(steps))
            steps.append(Step(ANNOUNCE, masked(address_of(network), length), length, offer))
            if i >= elements:
                ended = steps[self.draw(live)]
                steps.append(Step(WITHDRAW, ended.x, ended.y, ended.z))
                steps += [Step(FORWARD, address_of(self.roll(elements // 2))) for _ in range(2)]
                if i % (elements // 16) == 0:
                    steps.append(Step(DUMP, self.roll(PEERS)))
        return steps

    def show(self, route):
        self.member(route.prefix ^ route.cost)

    def replay(self, elements, steps):
        table = Routes()
        for step in steps:
            if step.action == ANNOUNCE:
                table.announce(route_of(step))
            elif step.action == WITHDRAW:
                table.withdraw(route_of(step))
            elif step.action == DUMP:
                table.learnedFrom(step.x, self.show)
            else:
                for length in range(24, 15, -4):
                    if table.reachable(masked(step.x, length), length):
                        self.answer(table.best(masked(step.x, length), length)._1)
                        break
