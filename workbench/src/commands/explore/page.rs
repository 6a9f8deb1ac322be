//! Packs a compile for the page's script. `page/data.js` describes the format.

use std::borrow::Cow;

use indexmap::IndexSet;
use itertools::Itertools;
use passmill_framework::origin::{self, Origin};
use passmill_framework::{AnyPass, Language, Raw, with_line_feeds};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Value, json};

use super::changes::{Changes, Item};
use crate::{Lines, Source};

macro_rules! joined {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../../page/", $file))),*) };
}

pub struct Page<'a> {
    source: &'a Source,
    lines: Lines<'a>,
    declarations: Vec<[usize; 3]>,
    strings: IndexSet<Cow<'a, str>, FxBuildHasher>,
    /// Many origins have the same lines.
    origins: IndexSet<Vec<usize>, FxBuildHasher>,
    known_origins: FxHashMap<Origin, usize>,
    texts: Vec<(String, Vec<usize>, Vec<usize>)>,
    views: Vec<Value>,
}

impl<'a> Page<'a> {
    pub fn new(source: &'a Source, lines: Lines<'a>) -> Page<'a> {
        let (declarations, strings, known_origins, texts, views) = Default::default();
        let origins = IndexSet::from_iter([Vec::new()]);
        Page { source, lines, declarations, strings, origins, known_origins, texts, views }
    }

    /// Notes the lines of each parsed item. Those right above one that no other has, such as its comment, are its own.
    pub fn declare(&mut self, language: &'static Language, program: Raw) {
        let extents = language.items(program).filter_map(|item| {
            let [head, _] = self.lines.extents(Origin::of_any(language, item)).next()?;
            Some((head, self.lines.extents(Origin::within_any(language, item)).map(|[_, last]| last).max()?))
        });
        let (text, mut taken) = (with_line_feeds(&self.source.text), 0);
        let is_blank = text.lines().map(|line| line.trim().is_empty()).collect_vec();
        for (head, last) in extents.sorted() {
            let above = (taken + 1..head).rev().take_while(|line| !is_blank[line - 1]);
            self.declarations.push([above.last().unwrap_or(head), head, last]);
            taken = taken.max(last);
        }
    }

    pub fn add_output(&mut self, [group, name, about]: [&str; 3], marked: &'a str) {
        let (text, size) =
            (self.add_text(String::new(), marked.lines().map(origin::unmarked)), marked.lines().count());
        self.views.push(json!({"group": group, "name": name, "about": about, "size": size, "text": text}));
    }

    /// `figures` are each pass's milliseconds and nodes.
    pub fn add_passes(&mut self, passes: &[AnyPass], figures: &[(f64, usize)], changes: &'a Changes) {
        let first = self.texts.len();
        for Item { language, node, name, printed } in &changes.items {
            let rows = printed.text.lines().map(Cow::from).zip(origin::of_lines(
                language,
                *node,
                &printed.text,
                &printed.ranges,
            ));
            self.add_text(name.map(|name| name.to_string()).unwrap_or_default(), rows);
        }
        let passes = crate::lookup::numbered(passes.to_vec());
        for (pass, (milliseconds, size), changes) in itertools::izip!(passes, figures, &changes.by_pass) {
            let changes = changes.iter().map(|sides| sides.map(|at| Some(first + at?))).collect_vec();
            self.views.push(json!({
                "group": pass.target.name, "name": pass.name, "about": pass.description,
                "size": size, "milliseconds": milliseconds, "changes": changes,
            }));
        }
    }

    fn add_text(&mut self, name: String, rows: impl Iterator<Item = (Cow<'a, str>, Origin)>) -> usize {
        let (mut strings, mut origins) = (Vec::new(), Vec::new());
        for (text, origin) in rows {
            let number = || self.origins.insert_full(self.lines.of(origin)).0;
            push_to_runs(&mut origins, *self.known_origins.entry(origin).or_insert_with(number), 0);
            push_to_runs(&mut strings, self.strings.insert_full(text).0, 1);
        }
        self.texts.push((name, strings, origins));
        self.texts.len() - 1
    }

    pub fn html(self) -> String {
        let (strings, origins) = (Vec::from_iter(self.strings), Vec::from_iter(self.origins));
        let text = with_line_feeds(&self.source.text);
        let fields = [
            ("name", serde_json::to_string(&self.source.name)),
            ("source", serde_json::to_string(&text.lines().collect_vec())),
            ("declarations", serde_json::to_string(&self.declarations)),
            ("strings", serde_json::to_string(&strings)),
            ("origins", serde_json::to_string(&origins)),
            ("texts", serde_json::to_string(&self.texts)),
            ("views", serde_json::to_string(&self.views)),
        ];
        let fields = fields.map(|(name, json)| format!("\"{name}\":{}", json.expect("these have no maps")));
        // With no `<`, nothing in the data can end its element.
        let data = format!("{{{}}}", fields.join(",")).replace('<', "\\u003c");
        let script =
            concat!("\"use strict\";\n", joined!("data.js", "diff.js", "rows.js", "listing.js", "page.js"));
        joined!("page.html")
            .replacen("$STYLE", joined!("page.css"), 1)
            .replacen("$SCRIPT", script, 1)
            .replacen("$DATA", &data, 1)
    }
}

/// A run is its first number and its length. Its numbers rise by `step`.
fn push_to_runs(runs: &mut Vec<usize>, number: usize, step: usize) {
    match &mut runs[..] {
        [.., first, length] if *first + *length * step == number => *length += 1,
        _ => runs.extend([number, 1]),
    }
}
