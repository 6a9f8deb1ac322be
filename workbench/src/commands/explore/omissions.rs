//! What each line of the source became. Passes do not record that, so the source is compiled again
//! without the line, and what goes missing is the line's.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::Range;

use itertools::{Itertools, izip};
use passmill_framework::Raw;
use passmill_framework::text::print_items;
use rustc_hash::FxHashMap;

use super::Compilation;
use super::definitions::Families;
use super::lineage::{Family, Lineage, Origins};
use super::missing::missing_lines;
use super::stages::Stage;
use crate::Source;
use crate::compiler::Workbench;

/// The most lines to try, times the bytes of the last program. Each try is a compile.
const MOST_WORK: usize = 20_000_000;
/// The most nodes for the tries to build. None is ever freed.
const MOST_NODES: usize = 8_000_000;
/// The most ways to leave out one line.
const MOST_RUNS: usize = 8;

pub type LineNumbers = BTreeSet<usize>;
/// For a text, and each line of it that has any: the source's lines that made it.
pub type Marks<'a> = FxHashMap<&'a str, FxHashMap<usize, LineNumbers>>;

pub struct Omissions<'a> {
    pub source: &'a Source,
    pub backend: Option<&'a str>,
    /// For each line, the declarations that it is part of.
    pub owners: &'a [Origins],
    pub whole: &'a Compilation,
    pub stages: &'a [Stage],
    pub lineage: &'a Lineage<'a>,
    /// For each line of each output, where it came from.
    pub output_families: &'a [Vec<Families>],
}

impl<'a> Omissions<'a> {
    /// Tries the lines below the head of each declaration, which starts at one of those bytes.
    pub fn marks(&self, compiler: &mut impl Workbench, starts: &[usize]) -> Marks<'a> {
        compiler.stop_checking();
        let lines = self.source.text.split_inclusive('\n').collect_vec();
        let offset = |at: usize| lines[at].as_ptr().addr() - self.source.text.as_ptr().addr();
        let is_in_body = |at: &usize| {
            lines[*at].contains(char::is_alphanumeric)
                && self.owners[*at]
                    .iter()
                    .map(|item| starts[*item])
                    .max()
                    .is_some_and(|head| head < offset(*at))
        };
        let size: usize =
            self.stages.last().into_iter().flat_map(|stage| &stage.items).map(|item| item.text.len()).sum();
        let (mut marks, last_node) = (Marks::default(), Raw::allocated() + MOST_NODES);
        let firsts = (0..lines.len()).filter(is_in_body).take(MOST_WORK / size.max(1));
        for first in firsts.take_while(|_| Raw::allocated() < last_node) {
            let Some((run, lesser)) = self.compile_without(compiler, &lines, first) else { continue };
            let left_out = (&*self.source.text, run.collect());
            for (text, missing) in self.missing(&self.owners[first], &lesser).into_iter().chain([left_out]) {
                let marks = marks.entry(text).or_default();
                for at in missing {
                    marks.entry(at).or_default().insert(first + 1);
                }
            }
        }
        marks
    }

    /// Leaves out the shortest run of lines from `first` that the declaration can do without: a
    /// statement, a clause, a whole `if`, or a `let` and its uses.
    fn compile_without(
        &self,
        compiler: &mut impl Workbench,
        lines: &[&str],
        first: usize,
    ) -> Option<(Range<usize>, Compilation)> {
        let lasts = (first..lines.len()).take_while(|last| self.owners[*last] == self.owners[first]);
        let runs = unmatched_closers(lasts.map(|last| (last, lines[last])));
        let (run, lesser) = runs.take(MOST_RUNS).find_map(|(last, closers)| {
            let text = [&lines[..first], &[&closers, "\n"], &lines[last + 1..]].concat().concat();
            let lesser = Compilation::of(compiler, &Source::new(&self.source.name, &text), self.backend);
            Some((first..last + 1, lesser.ok()?))
        })?;
        let was_comment = lesser.programs[0] == self.whole.programs[0];
        (!was_comment).then_some((run, lesser))
    }

    /// The lines that the lesser compile lacks, but for those of other declarations.
    fn missing(&self, declarations: &Origins, lesser: &Compilation) -> Vec<(&'a str, Vec<usize>)> {
        let (mut found, is_ours) =
            (Vec::new(), |&family: &Family| self.lineage.has_any(family, declarations));
        for (whole, families, lesser) in izip!(&self.whole.outputs, self.output_families, &lesser.outputs) {
            let mut missing = missing_lines(&whole.text, &lesser.text);
            missing.retain(|&at| families[at].is_empty() || families[at].iter().any(is_ours));
            found.push((&*whole.text, missing));
        }
        for ((language, lesser), stage) in lesser.stages().zip(self.stages) {
            let ours = stage
                .new
                .iter()
                .filter(|item| self.lineage.of_item(&item.name).as_ref().is_some_and(is_ours));
            let name = |item: Raw| language.item_name(item).map(|name| name.as_str());
            let by_name = LazyCell::new(|| language.items(lesser).into_group_map_by(|item| name(*item)));
            for item in ours {
                let namesakes = (*by_name).get(&name(item.node)).map_or(&[][..], Vec::as_slice);
                if !namesakes.contains(&item.node) {
                    let (_, others) = print_items(language, lesser, namesakes.iter().copied());
                    found.push((&item.text, missing_lines(&item.text, &others.join("\n"))));
                }
            }
        }
        found
    }
}

/// Each line at which no bracket is open that was opened since the first, with the brackets so far that
/// close an earlier one. Those must stay.
fn unmatched_closers<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> impl Iterator<Item = (usize, String)> {
    let (mut open, mut closers) = (0, String::new());
    lines.filter_map(move |(at, line)| {
        for letter in line.chars() {
            match letter {
                '(' | '[' | '{' => open += 1,
                ')' | ']' | '}' if open > 0 => open -= 1,
                ')' | ']' | '}' => closers.push(letter),
                _ => {}
            }
        }
        (open == 0).then(|| (at, closers.clone()))
    })
}
