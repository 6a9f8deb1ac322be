import { type Route, Routes } from "./subject.mjs";
import { answer, draw, member, race, roll, scramble, skewed, step } from "./workload.mjs";

const [ANNOUNCE, WITHDRAW, FORWARD, DUMP] = [0, 1, 2, 3];
const PEERS = 32;

const addressOf = (network: number) => (Number(scramble(network >> 4) % 0x7f000n) << 12) | ((network % 16) << 8);
const masked = (address: number, length: number) => (address >> (32 - length)) << (32 - length);

race<Route>(
  (elements, steps) => {
    const announcements: Route[] = [];
    for (let i = 0; i < 2 * elements; i++) {
      const network = roll(elements / 3);
      const length = [16, 20][network % 8] ?? 24;
      const route = { prefix: masked(addressOf(network), length), length, peer: skewed(PEERS), cost: roll(100) };
      announcements.push(route);
      steps.push(step(ANNOUNCE, 0, 0, 0, route));
      if (i < elements) continue;
      steps.push(step(WITHDRAW, 0, 0, 0, { ...draw(announcements) }));
      steps.push(step(FORWARD, addressOf(roll(elements / 2))), step(FORWARD, addressOf(roll(elements / 2))));
      if (i % (elements >> 4) === 0) steps.push(step(DUMP, roll(PEERS)));
    }
  },
  (_, steps) => {
    const table = new Routes();
    const list = (route: Route) => member(route.prefix ^ route.cost);
    for (const { action, x, subject: route } of steps) {
      if (action === ANNOUNCE) table.announce(route!);
      else if (action === WITHDRAW) table.withdraw(route!);
      else if (action === DUMP) table.learnedFrom(x, list);
      else {
        let length = 24;
        while (length >= 16 && !table.reachable(masked(x, length), length)) length -= 4;
        if (length >= 16) answer(table.best(masked(x, length), length)[1]);
      }
    }
    return table;
  },
);
