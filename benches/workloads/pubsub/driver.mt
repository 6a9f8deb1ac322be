import "subject" =~ [=> makeBroker :DeepFrozen, => makeHandle :DeepFrozen]
exports (plan, replay)

def plan(elements, dice) as DeepFrozen:
    def topics := [for i in (0..!(elements // 8)) ["sensors/building/", "room/"][i % 2] + M.toString(i)]
    def clients := elements // 4
    def steps := [].diverge()
    def live := [].diverge()
    def topic():
        return topics[dice.skewed(topics.size())]
    for i in (0..!(2 * elements)):
        live.push([topic(), dice.roll(clients)])
        steps.push(["subscribe"] + live.last())
        if (i >= elements):
            steps.extend([["unsubscribe"] + dice.draw(live), ["publish", topic()], ["publish", topic()]])
            steps.push([["list", "presence"][i % 2], dice.roll(clients), dice.roll(3) == 0])
    return steps.snapshot()

def replay(elements, steps, outcome) as DeepFrozen:
    def clients := [for id => _ in ([null] * (elements // 4)) makeHandle([=> id, "online" => (id % 3) == 0])]
    def broker := makeBroker()
    def deliver(client):
        outcome.member(client.getVal()["id"])
    def show(topic):
        outcome.member(topic.size())
    for step in (steps):
        def action := step[0]
        if (action == "subscribe"):
            broker.subscribe(step[1], clients[step[2]])
        else if (action == "publish"):
            broker.recipients(step[1], deliver)
        else if (action == "unsubscribe"):
            broker.unsubscribe(step[1], clients[step[2]])
        else if (action == "presence"):
            broker.setOnline(clients[step[1]], step[2])
        else:
            broker.topics(clients[step[1]], show)
