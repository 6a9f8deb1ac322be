//! A long list, after an edit to a few of its nodes.

use std::iter::zip;

use super::build::{Summary, either, later_forms, store_spilled};
use super::entry::pair;
use super::{Entry, Raw};

const RUN: usize = 64;

impl Raw {
    /// The list of those nodes, if it is this one with few changes. It reads only the nodes that differ.
    pub(crate) fn edited(self, words: &[u32]) -> Option<Raw> {
        let (list, node) = (Entry::of(self), self.node());
        let old = (node.len() == words.len()).then(|| node.all_words())?;
        // Runs compare many words at once.
        let runs = zip(old.chunks(RUN), words.chunks(RUN)).enumerate().filter(|(_, (old, new))| old != new);
        let suspects = runs.flat_map(|(run, (_, new))| run * RUN..run * RUN + new.len());
        let changes = Vec::from_iter(suspects.filter(|&at| old[at] != words[at]).take(words.len() / 8 + 1));
        match changes.len() {
            0 => return Some(self),
            count if count > words.len() / 8 || list.size() == u32::MAX => return None,
            _ => {}
        }
        let (mut sum, mut size) = (pair(node.words[2], list.hash()), u64::from(list.size()));
        let (mut first_forms, mut later) = ([0; 2], [[0; 4]; 2]);
        for at in changes {
            let [before, after] = [old[at], words[at]].map(|word| Entry::of(Raw::from_word(word)));
            let difference = u64::from(after.hash()).wrapping_sub(before.hash().into());
            sum = sum.wrapping_add(Summary::FACTOR.wrapping_pow(at as u32 + 2).wrapping_mul(difference));
            size = size + u64::from(after.size()) - u64::from(before.size());
            first_forms = [first_forms[0] | before.first_forms(), first_forms[1] | after.first_forms()];
            later = [either(later[0], later_forms(Some(before))), either(later[1], later_forms(Some(after)))];
        }
        // Only all the nodes could tell whether a form that has left these is still in another.
        let keeps_forms = first_forms[0] & !first_forms[1] == 0 && either(later[0], later[1]) == later[1];
        let summary = Summary { first_forms: list.first_forms() | first_forms[1], size, sum, power: 0 };
        keeps_forms
            .then(|| store_spilled(node.header, words, summary, either(later_forms(Some(list)), later[1])))
    }
}

#[cfg(test)]
mod tests {
    use crate::{FormSet, Kind, Raw};

    #[test]
    fn an_edited_list_is_the_one_that_would_be_built_anew() {
        let leaf = |tag: u16, word: u32| Raw::alloc(tag, (0, 0), &[word]).word();
        let list = |words: &[u32]| Raw::list(&Kind::Sort("Item"), words);
        let mut words: Vec<u32> = (0..40).map(|at| leaf(if at == 7 { 100 } else { 1 }, at)).collect();
        let old = list(&words);
        (words[3], words[39]) = (Raw::alloc(200, (1, 0), &[words[3]]).word(), leaf(1, 0));
        let (edited, anew) = (old.edited(&words).unwrap(), list(&words));
        assert!(edited == anew && edited.size() == anew.size());
        assert!([1, 100, 200].iter().all(|&tag| edited.may_hold(FormSet::of(&[tag]))));
        words[7] = leaf(1, 7);
        assert!(edited.edited(&words).is_none() && !list(&words).may_hold(FormSet::of(&[100])));
    }
}
