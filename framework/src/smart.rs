//! Calling a smart constructor, which may be written on another language than the one being built.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::{Branch, Form, FormSet, Lang, Language, Raw};

thread_local! {
    static IS_ON: Cell<bool> = const { Cell::new(true) };
    /// Whether the running constructor was given forms that it does not know.
    static IS_TRYING: Cell<bool> = const { Cell::new(false) };
}

#[inline(always)]
pub(crate) fn is_on() -> bool {
    IS_ON.get()
}

/// Runs an experiment in which forms are built just as they are asked for.
pub fn without_smart_constructors<R>(experiment: impl FnOnce() -> R) -> R {
    with_smart(false, experiment)
}

pub(crate) fn with_smart<R>(on: bool, run: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_ON.set(self.0);
        }
    }
    let _even_on_a_panic = Restore(IS_ON.replace(on));
    run()
}

impl Language {
    /// Builds a node of one of its forms, through the form's smart constructor.
    #[inline(always)]
    pub fn build(&'static self, form: &Form, words: &[u32]) -> Raw {
        let simpler = form.smart.filter(|_| is_on()).and_then(|smart| smart(self, words));
        simpler.unwrap_or_else(|| Raw::of_form(form, words))
    }
}

/// What `constructor` makes of the fields of a `Declared` in the language `built`. It has no answer if
/// it views a form that its own language lacks, or gives one that `built` lacks.
#[inline]
pub fn simplify<Declared: Branch, Given: Branch<Shape = Declared::Shape>>(
    built: &'static Language,
    (children, words): (u8, &[u32]),
    constructor: impl FnOnce() -> Option<Given>,
) -> Option<Raw> {
    let written = <Given::Lang as Lang>::LANGUAGE;
    let holds = |forms: FormSet| {
        let is_found = |at: usize| children >> at & 1 == 1 && Raw::from_word(words[at]).may_hold(forms);
        !forms.is_empty() && (0..words.len()).any(is_found)
    };
    let common = written.common_tags(built);
    let is_ancestor = common == written.forms.len();
    // Where the two languages have parted, it would take one form for another.
    if !is_ancestor && common < built.forms.len() && holds(FormSet::starting_at(common)) {
        return None;
    }
    let simpler = if holds(written.lacks_of(built)) { attempt(constructor) } else { constructor() }?.raw();
    built.first_lacking(if is_ancestor { built } else { written }, simpler).is_none().then_some(simpler)
}

struct UnknownForm;

#[cold]
fn attempt<R>(constructor: impl FnOnce() -> Option<R>) -> Option<R> {
    if cfg!(panic = "abort") {
        return None;
    }
    let outer = IS_TRYING.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(constructor));
    IS_TRYING.set(outer);
    outcome.unwrap_or_else(|panic| if panic.is::<UnknownForm>() { None } else { resume_unwind(panic) })
}

/// Leaves, in silence, a constructor that has met a form which it does not know.
pub(crate) fn give_up_if_trying() {
    if IS_TRYING.get() {
        resume_unwind(Box::new(UnknownForm));
    }
}
