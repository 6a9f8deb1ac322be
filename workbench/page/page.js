// The controls. All that they choose is in the address, so a view can be sent, and Back returns to the one before.

/** @typedef {{line: number, view: string, find: string, only: boolean}} Choice Line 0 is none. */

const findBox = /** @type {HTMLInputElement} */ (byId("find"));
const onlyBox = /** @type {HTMLInputElement} */ (byId("only"));
const firstView = data.views.find((view) => view.group === "Output") ?? data.views[0];
const tracedLines = new Set(data.origins.flat());
const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** @type {Listing | undefined} */
let listing;
let currentMark = 0;

/** @returns {Choice} */
function chosen() {
  const address = new URLSearchParams(location.hash.slice(1));
  const line = Number(address.get("line"));
  return {
    line: sourceRows[line - 1] ? line : 0,
    view: (data.views.find((view) => view.name === address.get("view")) ?? firstView).name,
    find: address.get("find") ?? "",
    only: address.has("only"),
  };
}

/**
 * @param {Partial<Choice>} change
 * @param {boolean} [isSmallStep] Back skips those, such as each press of an arrow key.
 */
function choose(change, isSmallStep) {
  const parts = Object.entries({ ...chosen(), ...change }).filter(([, value]) => value);
  const address = `#${new URLSearchParams(parts.map(([key, value]) => [key, `${value}`]))}`;
  if (address !== location.hash) history[isSmallStep && location.hash ? "replaceState" : "pushState"](null, "", address);
  show();
}

/** @param {string} name */
const viewNamed = (name) => data.views.find((view) => view.name === name) ?? firstView;

function show() {
  const { line, view: name, find, only } = chosen();
  const [view, lines, sought] = [viewNamed(name), linesSelectedBy(line), find.toLowerCase()];
  const isMarking = Boolean(line || find);
  const origins = data.origins.map((origin) => origin.some((other) => lines.has(other)));
  const isMarked = (/** @type {Row} */ row) => (find ? row.text.toLowerCase().includes(sought) : origins[row.origin]);
  const hasMark = (/** @type {Pair | Section} */ { before, after }) => before.some(isMarked) || after.some(isMarked);
  const changesMark = (/** @type {Section} */ section) =>
    hasMark(section) && (find !== "" || pairsOf(section).some((pair) => !pair.same && hasMark(pair)));

  document.body.classList.toggle("marking", isMarking);
  sourceRows.forEach((row, at) => {
    row.classList.toggle("marked", find ? data.source[at].toLowerCase().includes(sought) : lines.has(at + 1));
  });
  data.views.forEach((other, at) => {
    const hasMarks = isMarking && sectionsOf(other).some(changesMark);
    viewRows[at].classList.toggle("has-marks", hasMarks);
    viewRows[at].hidden = Boolean(find) && !hasMarks && other !== view && !other.name.includes(sought);
  });
  for (const heading of byId("views").querySelectorAll("h3")) heading.hidden = Boolean(find);
  select(byId("source"), sourceRows[line - 1]);
  select(byId("views"), viewRows[data.views.indexOf(view)]);
  findBox.value = find;
  onlyBox.checked = only;

  const place = listing?.view === view ? listing.placeOf() : undefined;
  listing?.close();
  // A method's own code matters more than the types and helpers that it shares, which may stand above it.
  const head = data.declarations.find(([first, , last]) => first <= line && line <= last)?.[1];
  const isOwn = (/** @type {Section} */ { after }) => after.some((row) => data.origins[row.origin].join() === `${head}`);
  listing = new Listing(view, isMarked, only && isMarking, isOwn);
  const subject = find ? `“${find}”` : `line ${line}`;
  const lack = find ? `has no ${subject}` : view.changes ? `changes no code of ${subject}` : `has no code for ${subject}`;
  const none = view.changes?.length === 0 ? "changes nothing" : isMarking && listing.marks.length === 0 ? lack : "";
  byId("title").textContent = view.name;
  byId("about").textContent = view.changes ? `${view.about} ${statistics(view)}.` : view.about;
  byId("none").textContent = `${view.name} ${none}.`;
  byId("none").hidden = !none;
  byId("copy").hidden = Boolean(view.changes);
  byId("copy").textContent = "Copy";
  // With no mark to go to, as after Esc, the reader keeps their place.
  if (place && listing.marks.length === 0) listing.reveal(place.position, place.top);
  goToMark(0);
}

/** @param {View} view */
function statistics({ milliseconds, size }) {
  const count = size.toLocaleString("en");
  return milliseconds === undefined ? `${count} lines` : `It takes ${milliseconds.toFixed(2)} ms, and leaves ${count} nodes`;
}

/**
 * @param {HTMLElement} list
 * @param {HTMLElement | undefined} option
 */
function select(list, option) {
  list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
  list.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.setAttribute("aria-selected", "true");
  option?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {number} wanted It wraps around.
 * @param {boolean} [scrolls]
 */
function goToMark(wanted, scrolls = true) {
  const marks = listing?.marks ?? [];
  currentMark = (wanted + marks.length) % marks.length || 0;
  byId("count").textContent = marks.length > 0 ? `${currentMark + 1} of ${marks.length}` : "";
  for (const id of ["next", "previous"]) byId(id).toggleAttribute("disabled", marks.length === 0);
  if (scrolls && marks.length > 0) listing?.reveal(marks[currentMark]);
}

/**
 * Makes the rows the options of a list, for the mouse and the arrow keys.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 * @param {(at: number) => Partial<Choice>} choice
 */
function offer(list, rows, choice) {
  rows.forEach((row, at) => {
    row.id = `${list.id}-${at + 1}`;
    row.role = "option";
    row.onclick = () => choose(choice(at));
  });
  list.onkeydown = (event) => {
    const options = rows.filter((row) => !row.hidden);
    const at = options.findIndex((row) => row.ariaSelected === "true");
    const next = options[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: options.length - 1 }[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    choose(choice(rows.indexOf(next)), true);
  };
}

/** The row of generated code that an event is on, and its source lines. @param {Event} event */
function rowAt(event) {
  const row = event.target instanceof Element ? event.target.closest(".row") : null;
  return { row, lines: row instanceof HTMLElement ? data.origins[Number(row.dataset.origin ?? 0)] : [] };
}

const sourceRows = data.source.map((text, at) => {
  const row = byId("source").appendChild(rowElement(text, at + 1));
  row.classList.toggle("traced", tracedLines.has(at + 1));
  return row;
});

const viewRows = data.views.map((view, at) => {
  if (view.group !== data.views[at - 1]?.group) byId("views").append(element("h3", "", view.group));
  const time = view.milliseconds === undefined ? "" : `${view.milliseconds.toFixed(view.milliseconds < 10 ? 2 : 0)} ms`;
  const figures = view.changes ? [time, compact.format(view.size)] : [`${compact.format(view.size)} lines`];
  const parts = [element("span", "label", view.name), ...figures.map((figure) => element("small", "", figure))];
  const row = element("div", view.changes?.length === 0 ? "idle" : "", element("span", "dot"), ...parts);
  row.title = `${view.name}: ${view.about} ${statistics(view)}.`;
  row.dataset.view = view.name;
  return byId("views").appendChild(row);
});

offer(byId("source"), sourceRows, (at) => ({ line: chosen().line === at + 1 ? 0 : at + 1, find: "" }));
offer(byId("views"), viewRows, (at) => ({ view: data.views[at].name }));

// A click selects the code's line, and another click its next, if it has several. The code stays where it is.
byId("code").onclick = (event) => {
  const { row, lines } = rowAt(event);
  const place = lines.length > 0 && listing?.placeOf(row);
  if (!place || !getSelection()?.isCollapsed) return;
  const { position, top } = place;
  choose({ line: lines[(lines.indexOf(chosen().line) + 1) % lines.length], find: "" });
  listing?.reveal(position, top);
  goToMark(listing?.marks.findLastIndex(({ section, at }) => section === position.section && at <= position.at) ?? 0, false);
};
byId("code").onmouseover = byId("code").onmouseleave = (event) => {
  byId("source").querySelectorAll(".pointed").forEach((row) => row.classList.remove("pointed"));
  rowAt(event).lines.forEach((line) => sourceRows[line - 1]?.classList.add("pointed"));
};
byId("next").onclick = () => goToMark(currentMark + 1);
byId("previous").onclick = () => goToMark(currentMark - 1);
byId("copy").onclick = async () => {
  const text = rowsOf(viewNamed(chosen().view).text ?? null).map((row) => `${row.text}\n`).join("");
  const copied = navigator.clipboard?.writeText(text) ?? Promise.reject(new Error("no clipboard"));
  byId("copy").textContent = await copied.then(() => "Copied", () => "The browser refused to copy");
};
onlyBox.onchange = () => choose({ only: onlyBox.checked });
findBox.oninput = () => choose({ find: findBox.value, line: 0 }, chosen().find !== "");
findBox.onkeydown = ({ key, shiftKey }) => {
  if (key === "Enter") goToMark(currentMark + (shiftKey ? -1 : 1));
};
document.onkeydown = (event) => {
  if (event.target === findBox || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "n" || event.key === "N") goToMark(currentMark + (event.key === "n" ? 1 : -1));
  else if (event.key === "Escape") choose({ line: 0, find: "" });
  else if (event.key === "/") findBox.select();
  else return;
  event.preventDefault();
};
window.onhashchange = show;

for (const name of new Set(data.texts.map(([name]) => name.replace(/'\d+$/, "")))) {
  if (name) byId("names").append(new Option(name));
}
document.title = byId("name").textContent = data.name;
show();
