import driver
from driver import PRESENCE, PUBLISH, SUBSCRIBE, UNSUBSCRIBE
from subject import Broker, Client, ClientVal
from workload import Step


class Driver(driver.Driver):
    def replay(self, elements: int, steps: list[Step]) -> None:
        clients = [Client(ClientVal(i, i % 3 == 0)) for i in range(elements // 4)]
        broker, topics = Broker(), self.topics
        for step in steps:
            action = step.action
            if action == SUBSCRIBE:
                broker.subscribe(topics[step.x], clients[step.y])
            elif action == UNSUBSCRIBE:
                broker.unsubscribe(topics[step.x], clients[step.y])
            elif action == PUBLISH:
                for client in broker.recipients(topics[step.x]):
                    self.digest += client.val.id
            elif action == PRESENCE:
                broker.set_online(clients[step.y], step.z == 0)
            else:
                for topic in broker.topics(clients[step.y]):
                    self.digest += len(topic)
