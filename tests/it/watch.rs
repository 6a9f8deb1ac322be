//! `passmill watch`, fed as editors would.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::{PASSMILL, Scratch, TALLY};

struct Watching(Child, Receiver<String>);

impl Watching {
    fn start(scratch: &Scratch, folder: &str, spec: &str, output: &str) -> Watching {
        let mut command = Command::new(PASSMILL);
        command
            .args(["watch", spec, "--backend", "cxx", "--output", output])
            .current_dir(scratch.path(folder));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, receiver)) = (BufReader::new(child.stderr.take().unwrap()).lines(), channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Watching(child, receiver)
    }

    #[track_caller]
    fn wait_for(&self, words: &str) {
        while !self.1.recv_timeout(Duration::from_secs(60)).expect(words).contains(words) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn it_survives_errors_deletion_and_saving_by_rename() {
    let scratch = Scratch::new();
    let watching = Watching::start(&scratch, "", "tally.ds", "t.h");
    let expect = |query: &str| {
        watching.wait_for("compiled tally.ds");
        assert!(scratch.read("t.h").contains(&format!("{query}(")));
    };
    expect("total");

    scratch.write("tally.ds", TALLY.replace("sum xs", "sum ys"));
    watching.wait_for("tally.ds:3:23");
    assert!(scratch.read("t.h").contains("total("));

    for name in ["renamed", "again"] {
        scratch.write("new", TALLY.replace("total", name));
        scratch.ok("mv new tally.ds");
        expect(name);
    }

    scratch.ok("mv tally.ds tally.ds~");
    watching.wait_for("cannot read tally.ds");
    scratch.write("tally.ds", TALLY.replace("total", "restored"));
    expect("restored");
}

#[test]
fn it_follows_folders_and_links_that_are_replaced() {
    let scratch = Scratch::new();
    scratch.ok("mkdir -p work/out work/a/b && cp tally.ds work/a/b && ln -s a work/link");
    let watching = Watching::start(&scratch, "work", "link/b/tally.ds", "out/t.h");
    let expect = |query: &str| {
        let output = || std::fs::read_to_string(scratch.path("work/out/t.h")).unwrap_or_default();
        while !output().contains(&format!("{query}(")) {
            watching.wait_for("compiled");
        }
    };
    expect("total");
    let changes = [
        "rm -r work/a/b && mkdir work/a/b",
        "mv work/a work/old && mkdir -p work/a/b",
        "mkdir -p work/c/b && ln -sfn c work/link",
        "cp -a work copy && mv work gone && mv copy work",
    ];
    for (at, change) in changes.iter().enumerate() {
        scratch.ok(change);
        for query in [format!("first{at}"), format!("second{at}")] {
            scratch.write("work/link/b/tally.ds", TALLY.replace("total", &query));
            expect(&query);
        }
    }
    scratch.ok("mv work/out work/away");
    watching.wait_for("there is no folder out");
    scratch.ok("mkdir work/out");
    expect("second3");
}
