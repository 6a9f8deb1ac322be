import driver
from driver import ANNOUNCE, DUMP, PEERS, WITHDRAW, masked
from subject import Route, Routes
from workload import Step


class Driver(driver.Driver):
    def replay(self, elements: int, steps: list[Step]) -> None:
        table = Routes()
        for step in steps:
            action = step.action
            if action == ANNOUNCE:
                table.announce(Route(step.x, step.y, step.z % PEERS, step.z // PEERS))
            elif action == WITHDRAW:
                table.withdraw(Route(step.x, step.y, step.z % PEERS, step.z // PEERS))
            elif action == DUMP:
                for route in table.learned_from(step.x):
                    self.digest += route.prefix ^ route.cost
            else:
                for length in (24, 20, 16):
                    prefix = masked(step.x, length)
                    if table.reachable(prefix, length):
                        self.answer(table.best(prefix, length)[1])
                        break
