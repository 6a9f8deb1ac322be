import btree from "sorted-btree";

export class Page {
  constructor(readonly val: { url: bigint; size: number; used: bigint }) {}
}

function byUse({ val: a }: Page, { val: b }: Page): number {
  return a.used < b.used ? -1 : a.used > b.used ? 1 : a.url < b.url ? -1 : a.url > b.url ? 1 : 0;
}

export class PageCache {
  #byUrl = new Map<bigint, Page>();
  #byUse = new btree.default<Page, undefined>(undefined, byUse);
  #bytes = 0;

  find(url: bigint): Page | null {
    return this.#byUrl.get(url) ?? null;
  }

  victim(): Page | null {
    return this.#byUse.minKey() ?? null;
  }

  bytes(): number {
    return this.#bytes;
  }

  admit(page: Page): void {
    this.#byUrl.set(page.val.url, page);
    this.#byUse.set(page, undefined);
    this.#bytes += page.val.size;
  }

  touch(page: Page, now: bigint): void {
    this.#byUse.delete(page);
    page.val.used = now;
    this.#byUse.set(page, undefined);
  }

  evict(page: Page): void {
    this.#byUrl.delete(page.val.url);
    this.#byUse.delete(page);
    this.#bytes -= page.val.size;
  }
}
