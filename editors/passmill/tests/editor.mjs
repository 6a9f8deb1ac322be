// A mock of the module `vscode`, with one open document. What the extension shows or registers lands in `editor`.

/** @typedef {(event: any) => unknown} Listener */

class EventEmitter {
  /** @type {Set<Listener>} */
  listeners = new Set();
  /** @param {Listener} listener @param {unknown} [owner] */
  event = (listener, owner) => {
    const bound = listener.bind(owner);
    this.listeners.add(bound);
    return { dispose: () => this.listeners.delete(bound) };
  };
  /** @param {unknown} event */
  fire = (event) => Promise.all([...this.listeners].map((listener) => listener(event)));
  dispose() {}
}

/** @param {string[]} fields */
const record = (...fields) =>
  class {
    /** @param {unknown[]} values */
    constructor(...values) {
      Object.assign(this, Object.fromEntries(values.map((value, at) => [fields[at], value])));
    }
  };

/**
 * Any member that the object lacks is made by `missing`.
 * @param {Record<string, any>} known
 * @param {(name: string) => unknown} missing
 */
const withDefaults = (known, missing) =>
  new Proxy(known, { get: (_, name) => (typeof name === "string" ? (known[name] ??= missing(name)) : undefined) });

/** @param {string} name */
const silent = (name) => (name.startsWith("on") ? new EventEmitter().event : undefined);
/** @param {string} text */
const parse = (text) => ({ scheme: "file", fsPath: new URL(text).pathname, toString: () => text });

const uri = parse("file:///specs/tally.ds");
const [changes, reconfigurations] = [new EventEmitter(), new EventEmitter()];

export const editor = {
  text: "",
  document: { uri, languageId: "passmill", version: 1, getText: () => editor.text },
  /** @type {Record<string, unknown>} */
  settings: {},
  /** @type {{ message: string }[] | undefined} */
  diagnostics: undefined,
  /** @type {string[]} */
  alerts: [],
  /** Commands, and providers by the function that registers them. @type {Map<string, any>} */
  registered: new Map(),

  /** @param {string} text */
  edit(text) {
    const range = { start: { line: 0, character: 0 }, end: { line: editor.text.split("\n").length, character: 0 } };
    editor.text = text;
    editor.document.version++;
    return changes.fire({ document: editor.document, contentChanges: [{ range, text }] });
  },
  /** @param {Record<string, unknown>} settings */
  configure(settings) {
    editor.settings = settings;
    return reconfigurations.fire({ affectsConfiguration: (/** @type {string} */ name) => name === "passmill" });
  },
};

/** @param {string} name @param {unknown} value */
function register(name, value) {
  editor.registered.set(name, value);
  return { dispose: () => editor.registered.delete(name) };
}

const namespaces = {
  version: "1.91.0",
  env: { appName: "mock", language: "en" },
  Uri: { parse },
  EventEmitter,
  CancellationTokenSource: class {
    token = { isCancellationRequested: false };
    cancel = () => (this.token.isCancellationRequested = true);
  },
  Range: record("line"),
  Location: record("uri", "range"),
  Diagnostic: record("range", "message"),
  Hover: record("contents"),
  MarkdownString: record("value"),
  CompletionItem: record("label"),
  commands: { registerCommand: register },
  workspace: withDefaults(
    {
      isTrusted: true,
      textDocuments: [editor.document],
      notebookDocuments: [],
      onDidChangeTextDocument: changes.event,
      onDidChangeConfiguration: reconfigurations.event,
      getConfiguration: () => ({
        get: (/** @type {string} */ name, /** @type {unknown} */ usual) => editor.settings[name] ?? usual,
      }),
    },
    silent,
  ),
  window: withDefaults(
    {
      visibleTextEditors: [],
      tabGroups: withDefaults({ all: [] }, silent),
      createOutputChannel: () => withDefaults({ error: console.error }, (name) => silent(name) ?? (() => {})),
      showErrorMessage: async (/** @type {string} */ message) => void editor.alerts.push(message),
    },
    silent,
  ),
  languages: withDefaults(
    {
      match: () => 10,
      createDiagnosticCollection: () => ({
        set: (/** @type {unknown} */ _, /** @type {[]} */ shown) => (editor.diagnostics = shown),
        dispose: () => (editor.diagnostics = undefined),
      }),
    },
    (name) => (/** @type {unknown} */ _, /** @type {unknown} */ provider) => register(name, provider),
  ),
};

export const vscode = withDefaults(namespaces, () => record());
