//! The manual is true. In a `console` block, each `$` line runs and prints what follows it, where a line
//! `...` stands for any lines. A block whose fence names a file, as in `ds examples/a.ds`, is a part of it.
//! One that names a file in no folder, as in `ruby client.rb`, is written there for the page's commands.

use std::path::PathBuf;

use crate::support::{Scratch, files_in};

/// Each page's blocks: the words on the fence, and the text.
fn pages() -> impl Iterator<Item = (PathBuf, Vec<(String, String)>)> {
    [".", "docs", "docs/targets"].into_iter().flat_map(|folder| files_in(folder, "md")).map(|path| {
        let page = std::fs::read_to_string(&path).unwrap();
        let blocks = page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        let blocks = blocks.map(|(fence, text)| (fence.to_owned(), text.to_owned())).collect();
        (path, blocks)
    })
}

fn fits(printed: &[&str], shown: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| fits(&printed[skipped..], rest)),
        [line, rest @ ..] => printed.first() == Some(line) && fits(&printed[1..], rest),
    }
}

#[test]
fn commands_print_what_the_pages_show() {
    for (page, blocks) in pages() {
        let scratch = Scratch::new();
        for (fence, text) in &blocks {
            if let Some((_, name)) = fence.split_once(' ').filter(|(_, name)| !name.contains('/')) {
                scratch.write(name, format!("{text}\n"));
            }
        }
        for (_, block) in blocks.iter().filter(|(fence, _)| fence == "console") {
            for exchange in format!("\n{block}").split("\n$ ").skip(1) {
                let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let outcome = scratch.sh(&format!("exec 2>&1; {line}"));
                let lines = |text| Vec::from_iter(str::lines(text).map(str::trim_end));
                let ends_as_shown = (outcome.code == Some(0)) != shown.contains("error");
                let is_true = ends_as_shown && fits(&lines(&outcome.stdout), &lines(shown));
                assert!(is_true, "{}: {line}\nexit {:?}\n{}", page.display(), outcome.code, outcome.stdout);
            }
        }
    }
}

#[test]
fn quoted_files_are_as_the_pages_show() {
    for (fence, text) in pages().flat_map(|(_, blocks)| blocks) {
        if let Some((_, path)) = fence.split_once(' ').filter(|(_, path)| path.contains('/')) {
            assert!(
                std::fs::read_to_string(path).expect(path).contains(&text),
                "{path} does not hold:\n{text}"
            );
        }
    }
}

#[test]
fn every_page_is_linked() {
    for (index, folder, prefix) in [("README.md", "docs", ""), ("docs/targets.md", "docs/targets", "docs")] {
        let index = std::fs::read_to_string(index).unwrap();
        for page in files_in(folder, "md") {
            let link = page.strip_prefix(prefix).unwrap().display();
            assert!(index.contains(&format!("]({link})")), "{}", page.display());
        }
    }
}
