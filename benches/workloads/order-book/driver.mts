import { Order, OrderBook, Side } from "./subject.mjs";
import { answer, draw, pick, race, roll, skewed, step } from "./workload.mjs";

const [PLACE, FILL, CANCEL, QUOTE, DEPTH] = [0, 1, 2, 3, 4];
const [MIDDLE, TICK, FIRST_ID] = [1_000_000, 5, 7_000_000_000n];
const SIDES = [Side.Buy, Side.Sell];

race<bigint>(
  (elements, steps) => {
    const live: bigint[] = [];
    for (let order = 0; order < 2 * elements; order++) {
      const [side, id] = [roll(2), FIRST_ID + BigInt(order)];
      const price = MIDDLE + (side === 0 ? -TICK : TICK) * (1 + skewed(elements / 8));
      live.push(id);
      steps.push(step(PLACE, 100 + (order % 400), side, price, id), step(QUOTE));
      if (order < elements) continue;
      steps.push(step(CANCEL, 0, 0, 0, draw(live)), step(order % 2 ? FILL : DEPTH, 0, side, roll(50), pick(live)));
    }
  },
  (_, steps) => {
    const book = new OrderBook();
    for (const { action, x, y, z, subject: id } of steps) {
      if (action === PLACE) book.place(new Order({ id: id!, side: SIDES[y], price: z, quantity: x }));
      else if (action === CANCEL) book.cancel(book.find(id!)!);
      else if (action === QUOTE) answer(book.bestAsk() - book.bestBid());
      else if (action === DEPTH) answer(book.depth(SIDES[y], MIDDLE - TICK * z, MIDDLE + TICK * z));
      else {
        const order = book.find(id!)!;
        book.fill(order, order.val.quantity >> 2);
      }
    }
    return book;
  },
);
