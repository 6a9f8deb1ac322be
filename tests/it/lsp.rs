//! `passmill lsp`, through its pipes.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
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
    fn start() -> Client {
        let mut server =
            Command::new(PASSMILL).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Client { output: BufReader::new(server.stdout.take().unwrap()), server };
        assert_eq!(
            client.request("initialize", json!({"capabilities": {}}))["result"]["capabilities"]["hoverProvider"],
            true
        );
        client.notify("initialized", json!({}));
        client
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Value {
        json!(Message::read(&mut self.output).unwrap().unwrap())
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), params).into());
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
fn a_wrong_request_does_not_end_it() {
    let mut client = Client::start();
    assert_eq!(client.ask("hover", 0, 0)["error"]["code"], -32602);
    client.edit("didOpen", SPEC);
    assert_eq!(client.ask("rename", 0, 0)["error"]["code"], -32601);
    assert_eq!(client.ask("hover", 99, 99), json!({"id": 1, "result": null}));
    client.stop();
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
