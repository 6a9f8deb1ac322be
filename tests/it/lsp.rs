//! `passmill lsp`, through its pipes.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::PASSMILL;

const URI: &str = "file:///tally.ds";
const SPEC: &str = "Tally:
    state xs : Bag<Int>
    /** How many there are of `x`. */
    query count(x : Int) len [y | y <- xs, y == x]
    op add(x : Int) /* 😀 */ xs.add(x);
";

struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Client {
    fn spawn() -> Client {
        let mut server =
            Command::new(PASSMILL).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Client { output: BufReader::new(server.stdout.take().unwrap()), server }
    }

    fn start() -> Client {
        let mut client = Client::spawn();
        assert_eq!(
            client.request("initialize", json!({"capabilities": {}}))["result"]["capabilities"]["hoverProvider"],
            true
        );
        client.notify("initialized", json!({}));
        client
    }

    fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, body: impl AsRef<[u8]>) {
        self.write(format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes());
        self.write(body.as_ref());
    }

    fn receive(&mut self) -> Value {
        let header: Vec<String> = (&mut self.output).lines().take(2).map(Result::unwrap).collect();
        let length = header[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        serde_json::from_reader((&mut self.output).take(length)).unwrap()
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string());
        self.receive()
    }

    /// Tells of a change to the document, and gives the diagnostics that follow.
    fn edit(&mut self, method: &str, text: &str) -> Value {
        let params = json!({"textDocument": {"uri": URI, "text": text}, "contentChanges": [{"text": text}]});
        self.notify(&format!("textDocument/{method}"), params);
        self.receive()["params"]["diagnostics"].take()
    }

    fn ask(&mut self, method: &str, line: u32, character: u32) -> Value {
        let params =
            json!({"textDocument": {"uri": URI}, "position": {"line": line, "character": character}});
        self.request(&format!("textDocument/{method}"), params)
    }

    fn stop(mut self) {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn diagnostics_follow_the_edits() {
    let mut client = Client::start();
    assert_eq!(client.edit("didOpen", SPEC), json!([]));
    let typo = client.edit("didChange", &SPEC.replace("xs.add", "xz.add").replace('\n', "\r\n"));
    assert_eq!(typo[0]["range"], range(4, 29, 31));
    assert_eq!(typo[0]["message"], "there is no `xz` here\nhelp: did you mean `xs`?");
    let broken = client.edit("didChange", &format!("{SPEC}invariant empty xs;"));
    assert!(broken[0]["message"].as_str().unwrap().contains("invariant"), "{broken}");
    assert_eq!(client.edit("didClose", ""), json!([]));
    client.stop();
}

#[test]
fn it_answers_about_a_position() {
    let mut client = Client::start();
    client.edit("didOpen", SPEC);
    assert_eq!(
        client.ask("hover", 3, 11)["result"]["contents"]["value"],
        "```passmill\nquery count(x : Int) : Int\n```\n\nHow many there are of `x`.\n\nCost: O(1)"
    );
    assert_eq!(client.ask("definition", 4, 29)["result"], json!({"uri": URI, "range": range(1, 10, 12)}));
    assert_eq!(client.ask("completion", 4, 32)["result"][1]["label"], "add_all");
    client.stop();
}

#[test]
fn a_cost_that_is_not_met_is_a_diagnostic() {
    let mut client = Client::start();
    let promising = SPEC.replace("Int) len", "Int) cost O(1); len");
    assert_eq!(client.edit("didOpen", &promising), json!([]));
    let broken = client.edit("didChange", &promising.replace("y == x", "y % x == 0"));
    assert_eq!(broken[0]["range"]["start"]["line"], 3, "{broken}");
    client.stop();
}

#[test]
fn a_wrong_request_does_not_end_it() {
    let mut client = Client::start();
    assert_eq!(client.ask("hover", 0, 0)["error"]["code"], -32602);
    client.edit("didOpen", SPEC);
    assert_eq!(client.ask("rename", 0, 0)["error"]["code"], -32601);
    assert_eq!(client.ask("hover", 99, 99), json!({"jsonrpc": "2.0", "id": 1, "result": null}));
    client.stop();
}

#[test]
fn a_malformed_message_does_not_end_it() {
    let mut client = Client::start();
    let deep = "[".repeat(100_000);
    let bodies: [(&[u8], i32, Value); 8] = [
        (b"{", -32700, Value::Null),
        (b"", -32700, Value::Null),
        (b"\xff\\", -32700, Value::Null),
        (deep.as_bytes(), -32700, Value::Null),
        (b"[]", -32600, Value::Null),
        (br#"{"jsonrpc": "2.0", "id": "a", "method": 5}"#, -32600, json!("a")),
        (br#"{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}"#, -32600, Value::Null),
        (
            br#"{"jsonrpc": "2.0", "id": 5000000000, "method": "textDocument/hover"}"#,
            -32602,
            json!(5_000_000_000u64),
        ),
    ];
    for (body, code, id) in bodies {
        client.send(body);
        let reply = client.receive();
        assert_eq!((&reply["error"]["code"], &reply["id"]), (&json!(code), &id));
    }
    for header in ["Content-Type: text", "Content-Length: many", "Content-Length: 99999999999999"] {
        client.write(format!("{header}\r\n\r\n{deep}").as_bytes());
        assert_eq!(client.receive()["error"]["code"], -32700);
        assert_eq!(client.edit("didOpen", SPEC), json!([]));
    }
    client.send(r#"{"jsonrpc": "2.0", "id": null, "result": 1}"#);
    client.notify("textDocument/didChange", json!({"textDocument": {"uri": URI}, "contentChanges": 7}));
    assert_eq!(client.receive()["method"], "window/logMessage");
    assert_eq!(client.ask("definition", 4, 29)["result"]["range"], range(1, 10, 12));
    client.stop();
}

#[test]
fn half_of_a_surrogate_pair_is_one_column() {
    let mut client = Client::start();
    let text = r"T: /* \ud83d \ude00 \ud83d\ud83d\ude00 \\ud83d */ query q() ys";
    let params = format!(r#"{{"textDocument": {{"uri": "{URI}", "text": "{text}"}}}}"#);
    client.send(format!(r#"{{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {params}}}"#));
    assert_eq!(client.receive()["params"]["diagnostics"][0]["range"], range(0, 34, 36));
    client.stop();
}

#[test]
fn a_lone_carriage_return_ends_a_line() {
    let mut client = Client::start();
    assert_eq!(client.edit("didOpen", &SPEC.replacen('\n', "\r", 3)), json!([]));
    assert_eq!(client.ask("definition", 4, 29)["result"]["range"], range(1, 10, 12));
    let change = json!({"range": range(4, 30, 31), "text": "z"});
    client
        .notify("textDocument/didChange", json!({"textDocument": {"uri": URI}, "contentChanges": [change]}));
    assert_eq!(client.receive()["params"]["diagnostics"][0]["range"], range(4, 29, 31));
    client.stop();
}

#[test]
fn a_request_out_of_turn_is_refused() {
    let mut client = Client::spawn();
    assert_eq!(client.ask("hover", 0, 0)["error"]["code"], -32002);
    assert!(client.request("initialize", json!({"capabilities": {}}))["result"].is_object());
    assert_eq!(client.request("initialize", json!({"capabilities": {}}))["error"]["code"], -32600);
    assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    client.notify("textDocument/didOpen", json!({"textDocument": {"uri": URI, "text": SPEC}}));
    assert_eq!(client.ask("hover", 0, 0)["error"]["code"], -32600);
    client.stop();

    let mut client = Client::start();
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
#[ignore = "needs Neovim 0.11 or later, as `nvim`"]
fn neovim_shows_an_error_with_the_manuals_lines() {
    let lines =
        include_str!("../../docs/editors.md").split("```lua").nth(1).unwrap().split("```").next().unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("init.lua"), lines).unwrap();
    std::fs::write(folder.path().join("tally.ds"), SPEC.replace("xs.add", "xz.add")).unwrap();
    let report = "lua vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)
        for _, found in ipairs(vim.diagnostic.get(0)) do io.write(found.message) end";
    let path = std::env::var_os("PATH").unwrap();
    let path =
        Path::new(PASSMILL).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&path));
    let shown = Command::new("nvim")
        .args([
            "--headless",
            "-n",
            "-i",
            "NONE",
            "-u",
            "init.lua",
            "tally.ds",
            "-c",
            &report.replace('\n', " "),
            "-c",
            "qa!",
        ])
        .env("PATH", std::env::join_paths(path).unwrap())
        .env("XDG_STATE_HOME", folder.path())
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&shown.stdout), "there is no `xz` here\nhelp: did you mean `xs`?");
}
