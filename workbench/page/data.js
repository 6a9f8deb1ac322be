// The compile, as `explore` packed it: each distinct line is stored once, and unpacked when it is needed.

/**
 * @typedef {object} Data
 * @property {string} name
 * @property {string[]} source
 * @property {[first: number, head: number, last: number][]} declarations From its comment to its last line.
 * @property {string[]} strings
 * @property {number[][]} origins The source lines of each. The first is that of the code's own declaration.
 * @property {[name: string, strings: number[], origins: number[]][]} texts Runs, each a start and a length.
 * @property {View[]} views
 *
 * @typedef {object} View An output, which has `text`, or a pass, which has `changes`.
 * @property {string} group
 * @property {string} name
 * @property {string} about
 * @property {number} size In lines or nodes.
 * @property {number} [milliseconds]
 * @property {number} [text]
 * @property {[before: number | null, after: number | null][]} [changes]
 *
 * @typedef {{text: string, origin: number}} Row
 * @typedef {{name: string, before: Row[], after: Row[]}} Section An item that changed, or a paragraph of an output.
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent);

/**
 * @template Key, Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value}
 */
function memoized(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

/**
 * @param {number[]} runs
 * @param {number} step How much the numbers of a run rise.
 */
function expanded(runs, step) {
  const numbers = [];
  for (let at = 0; at < runs.length; at += 2) {
    for (let count = 0; count < runs[at + 1]; count++) numbers.push(runs[at] + count * step);
  }
  return numbers;
}

const rowsOf = memoized((/** @type {number | null} */ text) => {
  const [, strings, origins] = text === null ? ["", [], []] : data.texts[text];
  const originAt = expanded(origins, 0);
  return expanded(strings, 1).map((string, at) => ({ text: data.strings[string], origin: originAt[at] }));
});

const sectionsOf = memoized((/** @type {View} */ view) => {
  /** @type {Section[]} */
  const sections = [];
  for (const [before, after] of view.changes ?? []) {
    sections.push({ name: data.texts[after ?? before ?? 0][0], before: rowsOf(before), after: rowsOf(after) });
  }
  rowsOf(view.text ?? null).forEach((row, at, rows) => {
    // A blank line within a function does not end it.
    const first = sections.at(-1)?.after[0];
    const isWithin = first?.origin && row.origin && row.text.search(/\S/) > first.text.search(/\S/);
    if (at === 0 || (rows[at - 1].text === "" && !isWithin)) sections.push({ name: "", before: [], after: [] });
    sections[sections.length - 1].after.push(row);
  });
  return sections;
});

/**
 * The lines that selecting one stands for: those of the whole declaration, if it is its head or its comment.
 * @param {number} line
 */
function linesSelectedBy(line) {
  const lines = new Set([line]);
  for (const [first, , last] of data.declarations.filter(([first, head]) => first <= line && line <= head)) {
    expanded([first, last - first + 1], 1).forEach((other) => lines.add(other));
  }
  return lines;
}
