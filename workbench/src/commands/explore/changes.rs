//! What a pass changed: its items before and after, compared word by word.

use std::collections::VecDeque;
use std::ops::Range;

use indexmap::IndexMap;
use itertools::{Itertools, izip};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::lineage::{Family, Lineage};
use super::stages::Stage;

pub struct Side<'a> {
    pub text: &'a str,
    /// The runs of bytes that the other side lacks, in order.
    pub differences: Vec<Range<usize>>,
}

pub struct Change<'a> {
    pub name: &'a str,
    pub family: Option<Family>,
    pub sides: [Side<'a>; 2],
}

/// What the pass that led to a stage did.
pub fn leading_to<'a>(stage: &'a Stage, lineage: &Lineage) -> Vec<Change<'a>> {
    let mut gone = IndexMap::<&str, VecDeque<&str>>::new();
    for item in &stage.gone {
        gone.entry(&item.name).or_default().push_back(&item.text);
    }
    let change = |name, old, new| Change { name, family: lineage.of_item(name), sides: compare(old, new) };
    let mut changes =
        Vec::from_iter((!stage.abbreviations.is_empty()).then(|| change("", "", &stage.abbreviations)));
    for item in &stage.new {
        let was = gone.get_mut(&*item.name).and_then(VecDeque::pop_front);
        changes.push(change(&item.name, was.unwrap_or_default(), &item.text));
    }
    changes.extend(gone.iter().flat_map(|(name, texts)| texts.iter().map(|text| change(name, text, ""))));
    changes
}

/// White space does not count, since a small change lays a whole item out anew.
fn compare<'a>(old: &'a str, new: &'a str) -> [Side<'a>; 2] {
    let (mut sides, bounds) =
        ([old, new].map(|text| Side { text, differences: Vec::new() }), [old, new].map(word_bounds));
    let [old_words, new_words] = [(old, &bounds[0]), (new, &bounds[1])].map(|(text, bounds)| {
        bounds.iter().tuple_windows().map(|(&from, &to)| text[from..to].trim_end()).collect_vec()
    });
    for operation in capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
        if let (DiffTag::Delete | DiffTag::Insert | DiffTag::Replace, in_old, in_new) =
            operation.as_tag_tuple()
        {
            for (side, bounds, words) in izip!(&mut sides, &bounds, [in_old, in_new]) {
                side.differences.push(bounds[words.start]..bounds[words.end]);
            }
        }
    }
    sides
}

/// Where each word or closing bracket starts, and where the text ends.
fn word_bounds(text: &str) -> Vec<usize> {
    let pairs = text.bytes().tuple_windows();
    let is_bound =
        |(a, b): (u8, u8)| !b.is_ascii_whitespace() && (a.is_ascii_whitespace() || b")]".contains(&b));
    [0].into_iter().chain(pairs.positions(is_bound).map(|at| at + 1)).chain([text.len()]).collect()
}
