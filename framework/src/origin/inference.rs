//! Origins for what a job built outside any case, as a plain recursive function does: those of its operands.

use std::rc::Rc;

use super::part::Part;
use super::sets::Origin;
use super::tracer::{Tracer, with_tracer};
use crate::store::grow;
use crate::{Language, Raw};

/// Completes the origins of a job's items. It built the nodes whose ids are `first` or more.
#[cold]
pub(crate) fn infer(language: &'static Language, items: &[Raw], first: u32) {
    with_tracer(|tracer| {
        let (parts, first) = (tracer.parts(language), tracer.position(first));
        let mut inference = Inference { tracer, language, parts, first };
        for &item in items {
            if inference.is_new(item) {
                item.node().children().for_each(|child| _ = inference.origin(child, None));
            }
            if inference.tracer.recorded(item) == Origin::NONE {
                inference.tracer.assign(item, inference.tracer.context.origin);
            }
        }
    });
}

struct Inference<'a> {
    tracer: &'a mut Tracer,
    language: &'static Language,
    parts: Rc<[Part]>,
    first: usize,
}

impl Inference<'_> {
    fn is_new(&self, raw: Raw) -> bool {
        self.tracer.position(raw.word()) >= self.first
    }

    /// What a node adds to its parent, whose sort is `outer`. A statement adds nothing to another.
    fn origin(&mut self, raw: Raw, outer: Option<&str>) -> Origin {
        let node = raw.node();
        let (part, sort) = (Part::of(&self.parts, &node), self.language.form(&node).map(|form| form.sort));
        let mut origin = self.tracer.origin_as(part, raw).if_exact();
        if part == Part::List || part != Part::Shared && self.is_new(raw) {
            let operands = node.children().fold(Origin::NONE, |all, child| {
                let operand = grow(|| self.origin(child, sort.or(outer)));
                if origin == Origin::NONE { self.tracer.sets.union(all, operand) } else { all }
            });
            if operands != Origin::NONE {
                origin = operands;
                self.tracer.assign(raw, origin);
            }
        }
        if matches!(part, Part::Step | Part::Binding) && sort == outer { Origin::NONE } else { origin }
    }
}
