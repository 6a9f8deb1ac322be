import btree from "sorted-btree";

export interface Route {
  readonly prefix: number;
  readonly length: number;
  readonly peer: number;
  readonly cost: number;
}

type Offers = InstanceType<typeof btree.default<Route, undefined>>;

const byOffer = (a: Route, b: Route) => a.cost - b.cost || a.peer - b.peer;

export class Routes {
  /** By length and then by prefix, since a Map takes no pair as a key. */
  #offers = new Map<number, Map<number, Offers>>();
  #learned = new Map<number, Set<Route>>();

  reachable(prefix: number, length: number): boolean {
    return this.#offers.get(length)?.has(prefix) ?? false;
  }

  best(prefix: number, length: number): [number, number] {
    const { cost, peer } = this.#offers.get(length)!.get(prefix)!.minKey()!;
    return [cost, peer];
  }

  learnedFrom(peer: number, each: (route: Route) => void): void {
    for (const route of this.#learned.get(peer) ?? []) each(route);
  }

  announce(route: Route): void {
    let networks = this.#offers.get(route.length);
    if (networks === undefined) this.#offers.set(route.length, (networks = new Map()));
    let offers = networks.get(route.prefix);
    if (offers === undefined) networks.set(route.prefix, (offers = new btree.default(undefined, byOffer)));
    if (!offers.set(route, undefined, false)) return;
    let learned = this.#learned.get(route.peer);
    if (learned === undefined) this.#learned.set(route.peer, (learned = new Set()));
    learned.add(route);
  }

  withdraw(route: Route): void {
    const networks = this.#offers.get(route.length);
    const offers = networks?.get(route.prefix);
    const stored = offers?.getPairOrNextHigher(route)?.[0];
    if (stored === undefined || byOffer(stored, route) !== 0) return;
    if (offers!.size === 1) networks!.delete(route.prefix);
    else offers!.delete(stored);
    this.#learned.get(route.peer)!.delete(stored);
  }
}
