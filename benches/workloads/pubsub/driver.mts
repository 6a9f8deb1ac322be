import { Broker, Client } from "./subject.mjs";
import { draw, member, race, roll, skewed, step } from "./workload.mjs";

const [SUBSCRIBE, UNSUBSCRIBE, PUBLISH, PRESENCE, LIST] = [0, 1, 2, 3, 4];
const topics: string[] = [];

race(
  (elements, steps) => {
    // `join` gives a flat string, as a parser would.
    for (let i = topics.length; i < elements / 8; i++) topics.push([i % 2 ? "room" : "sensors/building", i].join("/"));
    const subscriptions: [number, number][] = [];
    for (let i = 0; i < 2 * elements; i++) {
      const [topic, client] = [skewed(topics.length), roll(elements / 4)];
      subscriptions.push([topic, client]);
      steps.push(step(SUBSCRIBE, topic, client));
      if (i < elements) continue;
      steps.push(step(UNSUBSCRIBE, ...draw(subscriptions)));
      steps.push(step(PUBLISH, skewed(topics.length)), step(PUBLISH, skewed(topics.length)));
      steps.push(step(i % 2 ? PRESENCE : LIST, 0, roll(elements / 4), roll(3)));
    }
  },
  (elements, steps) => {
    const clients = Array.from({ length: elements / 4 }, (_, id) => new Client({ id, online: id % 3 === 0 }));
    const broker = new Broker();
    const deliver = (to: Client | null) => member(to!.val.id);
    const list = (topic: string) => member(topic.length);
    for (const { action, x, y, z } of steps) {
      if (action === SUBSCRIBE) broker.subscribe(topics[x], clients[y]);
      else if (action === UNSUBSCRIBE) broker.unsubscribe(topics[x], clients[y]);
      else if (action === PUBLISH) broker.recipients(topics[x], deliver);
      else if (action === PRESENCE) broker.setOnline(clients[y], z === 0);
      else broker.topics(clients[y], list);
    }
    return broker;
  },
);
