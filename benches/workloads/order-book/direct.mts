import btree from "sorted-btree";

export const Side = { Buy: 0, Sell: 1 } as const;

export class Order {
  constructor(readonly val: { id: bigint; side: number; price: number; quantity: number }) {}
}

const ascending = (a: number, b: number) => a - b;
const newLevels = () => new btree.default<number, { orders: number; quantity: number }>(undefined, ascending);

export class OrderBook {
  #byId = new Map<bigint, Order>();
  #levels = [newLevels(), newLevels()];

  find(id: bigint): Order | null {
    return this.#byId.get(id) ?? null;
  }

  bestBid(): number {
    return this.#levels[Side.Buy].maxKey() ?? 0;
  }

  bestAsk(): number {
    return this.#levels[Side.Sell].minKey() ?? 0;
  }

  depth(side: number, low: number, high: number): number {
    let sum = 0;
    this.#levels[side].forRange(low, high, true, (_, level) => void (sum += level.quantity));
    return sum;
  }

  place(order: Order): void {
    const { id, side, price, quantity } = order.val;
    this.#byId.set(id, order);
    const level = this.#levels[side].get(price);
    if (level === undefined) {
      this.#levels[side].set(price, { orders: 1, quantity });
    } else {
      level.orders++;
      level.quantity += quantity;
    }
  }

  fill({ val }: Order, quantity: number): void {
    val.quantity -= quantity;
    this.#levels[val.side].get(val.price)!.quantity -= quantity;
  }

  cancel({ val }: Order): void {
    this.#byId.delete(val.id);
    const level = this.#levels[val.side].get(val.price)!;
    level.quantity -= val.quantity;
    if (--level.orders === 0) this.#levels[val.side].delete(val.price);
  }
}
