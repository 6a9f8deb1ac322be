// The harness of `workload.h`, for Node.js: `node --expose-gc driver.mjs ELEMENTS ROUNDS`.

export interface Step<Subject = never> {
  action: number;
  x: number;
  y: number;
  z: number;
  subject?: Subject;
}

let thrown = 0n;
let digest = 0;

export function scramble(seed: number | bigint): bigint {
  let bits = BigInt(seed);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return bits ^ (bits >> 31n);
}

export function roll(sides: number): number {
  return Number(scramble(BigInt.asUintN(64, ++thrown * 0x9e3779b97f4a7c15n)) % BigInt(Math.floor(sides))) | 0;
}

export const skewed = (sides: number) => roll(roll(sides) + 1);
export const pick = <T,>(among: T[]) => among[roll(among.length)];

export function draw<T>(among: T[]): T {
  const at = roll(among.length);
  const drawn = among[at];
  among[at] = among[among.length - 1];
  among.pop();
  return drawn;
}

export function step<Subject>(action: number, x = 0, y = 0, z = 0, subject?: Subject): Step<Subject> {
  return { action, x, y, z, subject };
}

// The digest stays a small integer, so that it costs little.
export const answer = (value: number) => void (digest = (digest * 5 + value) & 0x3fffffff);
export const member = (value: number) => void (digest = (digest + value) & 0x3fffffff);

function allocatedBytes(): number {
  // The second waits for the first to free the buffers of typed arrays.
  globalThis.gc!();
  globalThis.gc!();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

function cpuNanoseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) * 1000;
}

/** As many rounds again come first, untimed, for the JIT compiler. `replay` gives the structure, to be weighed. */
export function race<Subject>(
  plan: (elements: number, steps: Step<Subject>[]) => void,
  replay: (elements: number, steps: Step<Subject>[]) => object,
): void {
  const [elements, rounds] = process.argv.slice(2).map(Number);
  const weighed: object[] = [];
  // A call of its own leaves the structure in no register of this one.
  const keep = (steps: Step<Subject>[]) => void weighed.push(replay(elements, steps));
  let [spent, calls, bytes] = [0, 0, 0];
  for (let round = -rounds; round < rounds; round++) {
    const steps: Step<Subject>[] = [];
    plan(elements, steps);
    const start = cpuNanoseconds();
    keep(steps);
    if (round >= 0) {
      spent += cpuNanoseconds() - start;
      calls += steps.length;
    }
    if (round === rounds - 1) bytes = allocatedBytes();
    weighed.pop();
    if (round === rounds - 1) bytes -= allocatedBytes();
  }
  console.log(JSON.stringify({ digest, ns: spent / calls, bytes }));
}
