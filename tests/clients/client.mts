import { Link, Market, type Offer, Stall } from "./market.mjs";

function same(got: unknown, wanted: unknown): void {
  if (JSON.stringify(got) !== JSON.stringify(wanted)) throw new Error(`${got}, not ${wanted}`);
}

function refused(words: string, attempt: () => void): void {
  try {
    attempt();
  } catch (error) {
    if (String(error).includes(words)) return;
  }
  throw new Error(`no ${words}`);
}

const market = new Market();
market.quote([19.99, 19.990000001, 20] as const);
same([market.priced(19.99), market.priced(20)], [1, 1]);
market.dropCheapest();
market.quoteThird(1);
same([market.priced(19.99), market.priced(1 / 3)], [0, 1]);

const offer = { seller: "é", price: 0.1, count: 2 ** 32 - 1 };
market.offer(offer);
offer.price = 0.2;
market.offered((given: Offer) => Object.assign(given, { price: 0.3 }));
same([market.offersOf("é", -1), market.offersOf("é", -1.5), market.offersAt(0.1)], [1, 1, 1]);

const [walk, unstarted] = [market.offered(), market.offered()];
same([...market.offered()].map((each) => each.count), [walk.next().value.count]);
market.offer(offer);
refused("an op was called during a query", () => walk.next());
refused("an op was called during a query", () => unstarted.next());

const tags = ["fish"];
const stall = new Stall({ rent: 0.7, tags });
same(market.isRent(stall, 0.7), true);
stall.val = { rent: 0.3, tags };
market.open(stall);
tags.push("fish");
stall.val.tags.push("fish");
refused("TypeError: a structure holds", () => (stall.val = { rent: 1, tags }));
same([market.rented(0.3), market.tagged("fish"), stall.val.tags], [1, 1, ["fish"]]);
market.close(stall);
stall.release();
stall.val = { rent: 0.9, tags: [] };
market.open(stall);
same([market.rented(0.3), market.rented(0.9), market.tagged("fish")], [0, 1, 0]);

const basket = ["x", "y"];
market.buy(basket);
basket.push("z");
market.visit(stall, 0.1);
same([market.bought(["y", "x"]), market.visited(stall, 0.1)], [1, 1]);

const last = new Link({ weight: 0, next: null });
let first = last;
for (let count = 0; count < 50_000; count++) first = new Link({ weight: 0.1, next: first });
last.val = { weight: 0.2, next: first };
market.link(first);
same(market.follows(0.1), 1);
refused("TypeError", () => (last.val = { weight: 0, next: null }));

export function mistakes(): void {
  // @ts-expect-error: a handle of another type
  market.open(last);
  // @ts-expect-error: a field is read-only
  stall.val.rent = 1;
}
