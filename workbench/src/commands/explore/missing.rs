//! The lines of a text that another lacks, whatever their layout and the numbers in made-up names.

use std::collections::HashSet;

use itertools::Itertools;
use similar::{Algorithm, DiffTag, capture_diff_slices};

pub fn missing_lines(whole: &str, lesser: &str) -> Vec<usize> {
    let [whole, lesser] = [whole, lesser].map(|text| text.lines().collect_vec());
    // Most of a long text is just as it was.
    let same_first = whole.iter().zip(&lesser).take_while(|(a, b)| a == b).count();
    let [whole, lesser] = [&whole[same_first..], &lesser[same_first..]];
    let same_last = whole.iter().rev().zip(lesser.iter().rev()).take_while(|(a, b)| a == b).count();
    let [whole, lesser] = [whole, lesser]
        .map(|lines| lines[..lines.len() - same_last].iter().map(|line| gist(line)).collect_vec());
    let mut missing = Vec::new();
    let operations = capture_diff_slices(Algorithm::Patience, &whole, &lesser);
    let changes = operations.iter().map(|it| it.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal);
    let added: HashSet<&String> = changes.clone().flat_map(|(.., in_lesser)| &lesser[in_lesser]).collect();
    for (_, in_whole, in_lesser) in changes {
        let instead = lesser[in_lesser].concat();
        // A line that was only moved, or wrapped anew, is still there.
        let is_gone = |at: &usize| !added.contains(&whole[*at]) && !instead.contains(&whole[*at]);
        missing.extend(in_whole.filter(is_gone).map(|at| same_first + at));
    }
    missing
}

/// Without spaces and brackets, or the serial of `x'3`, `x3` or `x_3`, or the tokens of `x@3-4`.
fn gist(line: &str) -> String {
    let mut gist = String::with_capacity(line.len());
    let (mut in_name, mut in_place) = (false, false);
    for letter in line.chars() {
        in_place = letter == '@' || in_place && (letter == '-' || letter.is_ascii_digit());
        let is_numbering = in_name && (letter.is_ascii_digit() || "'_".contains(letter));
        if !(in_place || is_numbering || letter.is_whitespace() || "()[]".contains(letter)) {
            gist.push(letter);
        }
        in_name = is_numbering || letter.is_alphabetic() || "#%".contains(letter);
    }
    gist
}
