// What a pass changed, by lines and then by words. Layout does not count, as a small change can move a whole item.

/** @typedef {{before: Row[], after: Row[], same: boolean}} Pair One row that stayed, or some that changed. */

/** Past so many cells in its table, a comparison takes all between the common ends as changed. */
const MOST_CELLS = 4_000_000;

/**
 * For each side, whether each element is in a longest common subsequence.
 * @param {string[]} a
 * @param {string[]} b
 */
function common(a, b) {
  const [inA, inB] = [a, b].map((side) => side.map(() => false));
  let [start, endA, endB] = [0, a.length, b.length];
  for (; start < endA && start < endB && a[start] === b[start]; start++) inA[start] = inB[start] = true;
  while (start < endA && start < endB && a[endA - 1] === b[endB - 1]) inA[--endA] = inB[--endB] = true;
  if ((endA - start) * (endB - start) > MOST_CELLS) return [inA, inB];
  const width = endB - start + 1;
  const lengths = new Uint16Array((endA - start + 1) * width);
  const cell = (/** @type {number} */ i, /** @type {number} */ j) => (i - start) * width + j - start;
  for (let i = endA - 1; i >= start; i--) {
    for (let j = endB - 1; j >= start; j--) {
      const without = Math.max(lengths[cell(i + 1, j)], lengths[cell(i, j + 1)]);
      lengths[cell(i, j)] = a[i] === b[j] ? lengths[cell(i + 1, j + 1)] + 1 : without;
    }
  }
  for (let i = start, j = start; i < endA && j < endB; ) {
    if (a[i] === b[j]) inA[i++] = inB[j++] = true;
    else if (lengths[cell(i + 1, j)] >= lengths[cell(i, j + 1)]) i++;
    else j++;
  }
  return [inA, inB];
}

/** A section of an output, or an item that is new or gone, has a pair for each row. */
const pairsOf = memoized((/** @type {Section} */ { before, after }) => {
  if (before.length === 0) return after.map((row) => ({ before: [], after: [row], same: false }));
  if (after.length === 0) return before.map((row) => ({ before: [row], after: [], same: false }));
  const [old, now] = [before, after].map((rows) => rows.map((row) => row.text.trim()));
  const [stayed, kept] = common(old, now);
  /** @type {Pair[]} */
  const pairs = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    const [fromI, fromJ, same] = [i, j, stayed[i] && kept[j]];
    while (stayed[i] === false) i++;
    while (kept[j] === false) j++;
    if (same) [i, j] = [i + 1, j + 1];
    pairs.push({ before: before.slice(fromI, i), after: after.slice(fromJ, j), same: Boolean(same) });
  }
  return pairs;
});
