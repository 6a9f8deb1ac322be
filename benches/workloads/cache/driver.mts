import { Page, PageCache } from "./subject.mjs";
import { answer, race, roll, scramble, skewed, step } from "./workload.mjs";

const MEAN_SIZE = 1024;

race<bigint>(
  (elements, steps) => {
    for (let i = 0; i < 5 * elements; i++) {
      steps.push(step(0, MEAN_SIZE / 2 + roll(MEAN_SIZE), 0, 0, scramble(skewed(4 * elements)) >> 2n));
    }
  },
  (elements, steps) => {
    const cache = new PageCache();
    let spare = elements + (elements >> 2);
    let now = 0;
    for (const { x: size, subject: url } of steps) {
      now += 1 + (size % 16);
      const hit = cache.find(url!);
      if (hit !== null) {
        cache.touch(hit, BigInt(now));
        answer(hit.val.size);
        continue;
      }
      for (; spare === 0 || cache.bytes() + size > elements * MEAN_SIZE; spare++) cache.evict(cache.victim()!);
      spare--;
      cache.admit(new Page({ url: url!, size, used: BigInt(now) }));
    }
    return cache;
  },
);
