// Code as elements. All text goes in as text nodes, so none of it can become markup.

/** A comment that takes its whole line, in any of the languages. */
const COMMENT = /^\s*(\/\/|\/\*|\*(\s|\/|$)|#+(\s|$)|--\s|;|\(\*)/;
const TOKEN = /\s*("(?:[^"\\]|\\.)*"|[\p{L}\p{N}_']+|\S)/gu;
const KEYWORDS = new Set(
  `and assume begin bind br break call case class const def define do elif else elsif end enum extern fn for fun function
  handletype if impl import in invariant let loop match module mut new not op or private pub public query ret return state
  static struct table then type using var void when where while with yield`.split(/\s+/),
);
/** So many degrees set neighbouring lines' colours far apart. */
const GOLDEN_ANGLE = 137.5;

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} text */
const tokensOf = (text) => [...text.matchAll(TOKEN)];

/**
 * One line of code, with the number and the colour of a source line.
 * @param {string} text
 * @param {number | undefined} line
 * @param {() => string} [changeOfNext] For each token in turn, the tag that shows it as changed, or nothing.
 */
function rowElement(text, line, changeOfNext) {
  const code = element("code", COMMENT.test(text) ? "comment" : "");
  const margin = text.slice(0, text.length - text.trimStart().length);
  code.style.setProperty("--indent", `${Math.min(margin.length, 32)}`);
  if (margin) code.append(element("span", "margin", margin));
  for (const [spaced, token] of tokensOf(text.trimStart())) {
    const kind = code.className ? "" : KEYWORDS.has(token) ? "keyword" : /^["\d]/.test(token) ? "literal" : "";
    const [tag, space, last] = [changeOfNext?.(), spaced.slice(0, -token.length), code.lastChild];
    const shown = kind ? element("span", kind, token) : token;
    if (tag && last instanceof HTMLElement && last.localName === tag) last.append(space, shown);
    else code.append(space, tag ? element(tag, "", shown) : shown);
  }
  code.normalize();
  const row = element("div", "row", code);
  if (line !== undefined) {
    row.dataset.line = `${line}`;
    row.classList.add("traced");
    row.style.setProperty("--hue", `${(line * GOLDEN_ANGLE) % 360}`);
  }
  return row;
}

/**
 * A row of an output, or the two sides of a change.
 * @param {Section} section
 * @param {Pair} pair
 * @param {(row: Row) => boolean} isMarked
 */
function pairElement(section, { before, after, same }, isMarked) {
  const isChange = !same && before.length > 0 && after.length > 0;
  const words = (/** @type {Row[]} */ rows) => rows.flatMap((row) => tokensOf(row.text).map(([, token]) => token));
  const kept = isChange ? common(words(before), words(after)) : [];
  const [old, now] = [before, after].map((rows, side) => {
    const made = element("div", same ? "" : ["removed", "added"][side]);
    let token = 0;
    for (const row of rows) {
      const lines = data.origins[row.origin];
      const shown = rowElement(row.text, lines[0], () => (isChange && !kept[side][token++] ? ["del", "ins"][side] : ""));
      if (lines.length > 0) shown.dataset.origin = `${row.origin}`;
      shown.classList.toggle("marked", isMarked(row));
      made.append(shown);
    }
    return made;
  });
  if (section.before.length === 0) return now;
  return section.after.length === 0 ? old : element("div", same ? "pair same" : "pair", old, now);
}
