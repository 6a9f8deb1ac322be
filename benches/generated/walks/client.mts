// `client ROWS WAY` times one of the ways in `lazy.rs`.
import { Walks } from "./Walks.mjs";

const [rows, way] = process.argv.slice(2).map(Number);
const walks = new Walks();
for (let row = 0; row < rows; row++) walks.add(0, (row * 7919) % rows);

const ways: ((sum: number) => number)[] = [
  (sum) => {
    for (let least = 0; least < rows; least++) sum = (sum + walks.ordered(least).next().value) & 0xfffffff;
    return sum;
  },
  (sum) => {
    walks.ordered(0, (value) => void (sum = (sum + value) & 0xfffffff));
    return sum;
  },
  (sum) => {
    for (const value of walks.ordered(0)) sum = (sum + value) & 0xfffffff;
    return sum;
  },
  (sum) => {
    walks.grouped(0, (value) => void (sum = (sum + value) & 0xfffffff));
    return sum;
  },
  (sum) => {
    for (const value of walks.grouped(0)) sum = (sum + value) & 0xfffffff;
    return sum;
  },
];

// A program walks more than one query, and the JIT compiler should know it.
for (const other of ways.slice(1)) other(0);

let [digest, best] = [0, Infinity];
for (let round = 0; round < 20; round++) {
  const start = process.cpuUsage();
  digest = ways[way](digest);
  const { user, system } = process.cpuUsage(start);
  best = Math.min(best, user + system);
}
console.log(JSON.stringify({ digest, ns: (1000 * best) / rows }));
