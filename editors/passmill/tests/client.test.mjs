// The bundled extension, between a mock of the editor and the `passmill` that is on the PATH.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { compileFunction } from "node:vm";
import { editor, vscode } from "./editor.mjs";

const SPEC = `Tally:
    state xs : Bag<Int>
    query count(x : Int) len [y | y <- xs, y == x]
    op add(x : Int) xs.add(x);
`;

const [require, bundle] = [createRequire(import.meta.url), { exports: /** @type {any} */ ({}) }];
const load = compileFunction(readFileSync("out/extension.js", "utf8"), ["module", "require"]);
load(bundle, (/** @type {string} */ name) => (name === "vscode" ? vscode : require(name)));
after(() => bundle.exports.deactivate());

/** Waits until there are that many. @param {number} count */
async function errors(count) {
  for (let tries = 0; editor.diagnostics?.length !== count && tries < 600; tries++) await setTimeout(50);
  assert.equal(editor.diagnostics?.length, count);
  return editor.diagnostics.map(({ message }) => message);
}

/** Asks a provider about the last place where some text is. @param {string} what @param {string} text */
function ask(what, text) {
  const lines = editor.text.slice(0, editor.text.lastIndexOf(text)).split("\n");
  const position = { line: lines.length - 1, character: lines.at(-1)?.length };
  const token = { isCancellationRequested: false, onCancellationRequested: () => ({ dispose() {} }) };
  const [provide] = Object.values(editor.registered.get(`register${what}Provider`));
  return provide(editor.document, position, token, {});
}

test("errors come and go with the edits", async () => {
  editor.text = SPEC.replace("xs.add", "xz.add");
  await bundle.exports.activate({ subscriptions: [] });
  assert.match((await errors(1))[0], /did you mean `xs`/);
  await editor.edit(SPEC);
  await errors(0);
});

test("hovers, definitions and completions are the server's", async () => {
  assert.match((await ask("Hover", "count")).contents.value, /O\(1\)/);
  assert.equal((await ask("Definition", "xs")).range.line, 1);
  const completions = await ask("CompletionItem", "add(x)");
  assert.ok(completions.some((/** @type {{ label: string }} */ item) => item.label === "remove_all"));
});

test("the server follows the settings, and a missing one is reported", async () => {
  await editor.edit(`${SPEC} invariant empty xs;`);
  await errors(1);
  await editor.configure({ path: "no-such-passmill" });
  assert.equal(editor.diagnostics, undefined);
  assert.match(editor.alerts.join(), /Cannot run "no-such-passmill"/);
  await editor.configure({ arguments: ["--no-checks"] });
  await errors(0);
  editor.settings = {};
  await editor.registered.get("passmill.restart")();
  await errors(1);
});
