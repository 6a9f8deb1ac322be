//! A headless Chromium, driven through ChromeDriver.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub const TAB: &str = "\u{e004}";
pub const ESCAPE: &str = "\u{e00c}";
pub const DOWN: &str = "\u{e015}";

pub struct Browser {
    driver: Child,
    session: String,
}

impl Browser {
    pub fn open(page: &Path) -> Browser {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut browser =
            Browser { driver: driver.expect("chromium-driver is installed"), session: String::new() };
        let mut lines = BufReader::new(browser.driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let started = lines.find(|line| line.contains("successfully on port")).unwrap();
        let port = started.trim_end_matches('.').rsplit(' ').next().unwrap();
        browser.session = format!("http://127.0.0.1:{port}/session");

        let mut flags =
            vec!["--headless", "--disable-gpu", "--window-size=1500,900", "--disable-component-update"];
        flags.extend(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]);
        // Chromium will not start as root with its sandbox.
        flags.extend((page.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        let made = browser
            .post("", json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}}));
        browser.session += &format!("/{}", made["sessionId"].as_str().unwrap());
        browser.visit(page, "");
        browser
    }

    /// Loads the page anew, with an address such as `#line=3`.
    pub fn visit(&self, page: &Path, address: &str) {
        self.post("/url", json!({"url": "about:blank"}));
        self.post("/url", json!({"url": format!("file://{}{address}", page.display())}));
    }

    pub fn press(&self, key: &str, times: usize) {
        let stroke = ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let strokes: Vec<_> = stroke.iter().cycle().take(2 * times).collect();
        self.post("/actions", json!({"actions": [{"type": "key", "id": "keyboard", "actions": strokes}]}));
    }

    pub fn click(&self, selector: &str) {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/click"), json!({}));
    }

    /// The text of the matching elements that can be seen.
    pub fn visible(&self, selector: &str) -> String {
        let script = "return [...document.querySelectorAll(arguments[0])]
            .filter(element => element.checkVisibility()).map(element => element.textContent).join('\\n')";
        self.evaluate(script, selector)
    }

    /// Whether the first matching element is within the window, with nothing over it.
    pub fn is_in_sight(&self, selector: &str) -> bool {
        let script =
            "const element = document.querySelector(arguments[0]), box = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(box.x + 5, box.y + 5))";
        self.run(script, selector) == true
    }

    pub fn address(&self) -> String {
        self.evaluate("return location.hash", "")
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    pub fn resize(&self, width: u32) {
        self.post("/window/rect", json!({"width": width, "height": 900}));
    }

    pub fn clipboard(&self) -> String {
        self.post("/permissions", json!({"descriptor": {"name": "clipboard-read"}, "state": "granted"}));
        self.evaluate("return navigator.clipboard.readText()", "")
    }

    pub fn background(&self, selector: &str) -> String {
        self.evaluate(
            "return getComputedStyle(document.querySelector(arguments[0])).backgroundColor",
            selector,
        )
    }

    pub fn prefer(&self, scheme: &str) {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        self.post("/goog/cdp/execute", json!({"cmd": "Emulation.setEmulatedMedia", "params": features}));
    }

    fn evaluate(&self, script: &str, argument: &str) -> String {
        self.run(script, argument).as_str().unwrap().to_owned()
    }

    /// What the body of a function gives, or the promise that it gives.
    pub fn run(&self, script: &str, argument: impl Into<Value>) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": [argument.into()]}))
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let reply =
            minreq::post(format!("{}{path}", self.session)).with_body(body.to_string()).send().unwrap();
        assert_eq!(reply.status_code, 200, "{}", reply.as_str().unwrap());
        serde_json::from_slice::<Value>(reply.as_bytes()).unwrap()["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = minreq::delete(&self.session).send();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
