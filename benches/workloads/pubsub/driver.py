from subject import Broker
from workload import Step, Workload

SUBSCRIBE, UNSUBSCRIBE, PUBLISH, PRESENCE, LIST = range(5)


class Driver(Workload):
    def plan(self, elements):
        topics, clients = elements // 8, elements // 4
        self.topics = [("room/" if i % 2 else "sensors/building/") + str(i) for i in range(topics)]
        steps, live = [], []
        for i in range(2 * elements):
            live.append(len(steps))
            steps.append(Step(SUBSCRIBE, self.skewed(topics), self.roll(clients)))
            if i >= elements:
                ended = steps[self.draw(live)]
                steps.append(Step(UNSUBSCRIBE, ended.x, ended.y))
                steps += [Step(PUBLISH, self.skewed(topics)), Step(PUBLISH, self.skewed(topics))]
                steps.append(Step(PRESENCE if i % 2 else LIST, 0, self.roll(clients), self.roll(3)))
        return steps

    def deliver(self, client):
        self.member(client.val.id)

    def show(self, topic):
        self.member(len(topic))

    def replay(self, elements, steps):
        clients = [Broker.Client(Broker.ClientVal(i, i % 3 == 0)) for i in range(elements // 4)]
        broker = Broker()
        for step in steps:
            topic, client = self.topics[step.x], clients[step.y]
            if step.action == SUBSCRIBE:
                broker.subscribe(topic, client)
            elif step.action == UNSUBSCRIBE:
                broker.unsubscribe(topic, client)
            elif step.action == PUBLISH:
                broker.recipients(topic, self.deliver)
            elif step.action == PRESENCE:
                broker.setOnline(client, step.z == 0)
            else:
                broker.topics(client, self.show)
