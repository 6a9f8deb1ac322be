// The grammar, in the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm").buffer);
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync("passmill.tmLanguage.json", "utf8")),
});
const grammar = await registry.loadGrammar("source.passmill");

/**
 * The innermost scope of the token that is between « and ».
 * @param {string} marked
 */
function scopeOf(marked) {
  const [before, word, after] = marked.split(/[«»]/);
  const tokens = grammar?.tokenizeLine(before + word + after, textmate.INITIAL).tokens ?? [];
  const token = tokens.find(({ startIndex, endIndex }) => startIndex <= before.length && before.length + word.length <= endIndex);
  return token?.scopes.at(-1)?.replace(".passmill", "");
}

const SCOPES = {
  "keyword.control": [
    "«for» x in xs {",
    "«for» (k, (_, v)) in m {",
    "  «while» exists xs {",
    "op drain() «while» (n > 0) { n -= 1; }",
    "if done { «break»; }",
    "  «continue»;",
    "n += 1; «return» -n;",
    "«return» [x];",
    "«return»;",
    "«cost» O(log n);",
    "«if» let x = min? xs {",
  ],
  "keyword.operator.word": ["sorted {x -> «desc» x.id} xs", "argmin {x -> (x.a, «desc» (x.b))} xs", "{ r «with» f : 1 }", "x «not» in xs"],
  "keyword.operator": ["a «??» b", "n «+=» 1;", "n «-=» 1;"],
  "storage.type": ["«const» LIMIT = 3", "«const» LIMIT : Long = 3"],
  "support.type": ["state x : «Double»?", "«Long»(x)"],
  "support.function": ["«min?» xs", "«argmax?» {x -> x} xs", "«the?» xs", "«group» {(a, b) -> a} xs", "«reach» {x -> x.next} xs", "«avg»(xs)"],
  "constant.language": ["x == «none»", "c ? «none» : x", "{ next : «none» }", "x = «none»;"],
  "constant.numeric": ["«1.5»", "«2e9»", "«1.5e-3f»", "«7L»", "xs[«1»:2]"],
  "constant.other.cost": ["cost «O(1)»;"],
  "entity.name.function": ["private op «settle»(x : Int) : Int", "s.«starts_with»(p)"],
  // No new word is reserved.
  source: [
    "state «group» : Bag<Int>",
    "state «for» : Int",
    "state «none» : Int",
    "«return» = 1;",
    "«while».add(x);",
    "x = «break»;",
    "[«desc» | desc <- xs]",
    "f(«desc» in xs)",
    "row.«cost» + row.with",
    "{ «none» : 1, const : 2 }",
    "t.«0».1",
  ],
};

for (const [scope, lines] of Object.entries(SCOPES)) {
  test(scope, () => lines.forEach((line) => assert.equal(scopeOf(line), scope, line)));
}

test("no example ends inside a string, a comment or code", () => {
  const specs = readdirSync("../../examples").filter((name) => name.endsWith(".ds"));
  assert.notEqual(specs.length, 0);
  for (const name of specs) {
    let stack = textmate.INITIAL;
    for (const line of readFileSync(`../../examples/${name}`, "utf8").split("\n")) {
      stack = grammar?.tokenizeLine(line, stack).ruleStack ?? stack;
    }
    assert.equal(stack.depth, 1, name);
  }
});
