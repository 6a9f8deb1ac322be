// The right-hand pane. A section is only a space of about its height, until it comes near the screen.

/** So many rows stay on each side of a fold. */
const CONTEXT = 3;

/** @typedef {{section: Section, at: number}} Position Of a pair among its section's. */

class Listing {
  /** @type {Map<Section, HTMLElement>} */
  #holders = new Map();
  /** @type {Map<Element, Section>} */
  #waiting = new Map();
  /** @type {WeakMap<Element, Position>} */
  #positions = new WeakMap();
  /** @type {Map<Pair, HTMLElement>} */
  #shown = new Map();
  #observer = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && this.#fill(entry.target)),
    { root: byId("code"), rootMargin: "100% 0px" },
  );
  /** @type {Position[]} Where each run of marked rows starts. A blank line does not end one. */
  marks = [];

  /**
   * @param {View} view
   * @param {(row: Row) => boolean} isMarked
   * @param {boolean} only Whether to leave out what has no mark.
   * @param {(section: Section) => boolean} isOwn The marks are counted from the first such section that has one.
   */
  constructor(view, isMarked, only, isOwn) {
    this.view = view;
    this.isMarked = isMarked;
    this.only = only;
    const all = document.createDocumentFragment();
    for (const section of sectionsOf(view)) {
      const hasMark = this.#hasMark(section);
      if (only && !hasMark) continue;
      const holder = all.appendChild(element("section", only ? "apart" : ""));
      holder.style.setProperty("--rows", `${Math.max(section.before.length, section.after.length)}`);
      this.#holders.set(section, holder);
      this.#waiting.set(holder, section);
      this.#observer.observe(holder);
      let isInRun = false;
      (hasMark ? pairsOf(section) : []).forEach((pair, at) => {
        if (this.#hasMark(pair) && !isInRun) this.marks.push({ section, at });
        isInRun = this.#hasMark(pair) || (isInRun && pair.after[0]?.text === "");
      });
    }
    this.marks.push(...this.marks.splice(0, this.marks.findIndex(({ section }) => isOwn(section))));
    byId("code").className = view.changes ? "" : "outputs";
    byId("code").replaceChildren(all);
    byId("code").scrollTop = 0;
    this.#fillScreen();
  }

  close() {
    this.#observer.disconnect();
  }

  /** @param {Pair | Section} rows */
  #hasMark({ before, after }) {
    return before.some(this.isMarked) || after.some(this.isMarked);
  }

  /** The observer would report only after the next frame. */
  #fillScreen(from = byId("code").firstElementChild) {
    for (let holder = from; holder && holder.getBoundingClientRect().top < innerHeight; holder = holder.nextElementSibling) {
      this.#fill(holder);
    }
  }

  /** @param {Element} holder */
  #fill(holder) {
    const section = this.#waiting.get(holder);
    if (!section) return;
    this.#waiting.delete(holder);
    holder.removeAttribute("style");
    if (section.name) holder.append(element("h3", "", section.name));
    const pairs = pairsOf(section);
    const make = (/** @type {number} */ at) => {
      const made = pairElement(section, pairs[at], this.isMarked);
      this.#shown.set(pairs[at], made);
      this.#positions.set(made, { section, at });
      return made;
    };
    const heading = pairs.findIndex(({ after }) => !COMMENT.test(after[0]?.text ?? ""));
    const isWanted = pairs.map((pair, at) => at === heading || this.#hasMark(pair) || !(this.only || pair.same));
    const isShown = pairs.map((_, at) => isWanted.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).includes(true));
    for (let at = 0; at < pairs.length; at++) {
      const next = isShown.indexOf(true, at);
      const folded = expanded([at, (next < 0 ? pairs.length : next) - at], 1);
      if (folded.length <= 2) {
        holder.append(make(at));
        continue;
      }
      const fold = holder.appendChild(element("button", "fold", `${folded.length} more lines`));
      fold.onclick = () => fold.replaceWith(...folded.map(make));
      at += folded.length - 1;
    }
  }

  /**
   * The position of the pair that holds an element, or else of the first in sight, and its height in the window.
   * @param {Element | null} [inside]
   */
  placeOf(inside) {
    const isInSight = (/** @type {Element} */ pair) => pair.getBoundingClientRect().top >= byId("code").getBoundingClientRect().top;
    const pair = inside?.closest("section > div") ?? [...byId("code").querySelectorAll("section > div")].find(isInSight);
    const position = pair && this.#positions.get(pair);
    return position && { position, top: pair.getBoundingClientRect().top };
  }

  /**
   * Scrolls a pair to a height in the window, or else its first mark to near the top, if that is out of sight.
   * @param {Position} position
   * @param {number} [top]
   */
  reveal({ section, at }, top) {
    const [pane, holder] = [byId("code"), this.#holders.get(section)];
    if (!holder) return;
    this.#fill(holder);
    // What is filled above the mark afterwards, and within sight, would push it down.
    const isNear = (/** @type {Element} */ other) => holder.getBoundingClientRect().top - other.getBoundingClientRect().bottom < innerHeight;
    for (let above = holder.previousElementSibling; above && isNear(above); above = above.previousElementSibling) this.#fill(above);
    const pair = this.#shown.get(pairsOf(section)[at]) ?? holder;
    const row = [...pair.querySelectorAll(".marked")].find((row) => row.checkVisibility()) ?? pair;
    const [box, frame] = [(top === undefined ? row : pair).getBoundingClientRect(), pane.getBoundingClientRect()];
    const isInSight = box.top >= frame.top + 2 * box.height && box.top < frame.top + 0.7 * frame.height;
    if (top !== undefined || !isInSight) pane.scrollTop += box.top - (top ?? frame.top + frame.height / 4);
    pane.querySelector(".current")?.classList.remove("current");
    if (top === undefined) row.classList.add("current");
    this.#fillScreen(holder);
  }
}
