//! The translator: a transformer for sorts that change, forms that are refined, and second results.

use std::cell::RefCell;
use std::marker::PhantomData;

use smallvec::SmallVec;

use super::answer::{Answer, Giving, Many, One, elements, in_place_of};
use super::env::scoping;
use crate::store::{Words, grow};
use crate::{Binder, Branch, Env, Field, Form, FormSet, Kind, Lang, List, Name, Raw, Role, Sort, origin};

/// What `rewrite!` has worked out of the two languages.
pub struct Plan<G> {
    /// The forms that change, or that a hook sees.
    pub visited: FormSet,
    pub before: FormSet,
    /// The forms that a case for their whole sort sees, once the generated case has built them.
    pub built: FormSet,
    /// In order, the tags that have a generated case, each with the target's tag that it builds.
    pub counterparts: &'static [(u16, u16)],
    /// The sorts that become none. Their nodes keep their tags, for patterns to take apart.
    pub lost: &'static [&'static str],
    /// The sorts whose lists take in the second results of their elements, as nodes.
    pub absorbing: &'static [&'static str],
    pub as_node: Option<fn(G) -> Raw>,
}

/// Says what the sorts of a rewrite become.
#[diagnostic::on_unimplemented(
    message = "this rewrite makes nothing of `{F}`",
    note = "say what its sort becomes, as in `Atom -> Arg`"
)]
pub trait Maps<F> {
    type To: Field;
    /// What it becomes in a list, which takes in the elements of a list.
    type Element: Field;
}

impl<Sorts: Maps<F>, F> Maps<List<F>> for Sorts {
    type To = List<Sorts::Element>;
    type Element = Self::To;
}

impl<Sorts: Maps<F>, F> Maps<(Name, F)> for Sorts {
    type To = (Name, Sorts::To);
    type Element = Self::To;
}

/// What the second hook is shown.
#[derive(Clone, Copy)]
pub enum Stage {
    /// A form's translated fields.
    Fields,
    /// The node that the generated case built.
    Built,
    /// A translated node, in a field of this sort, which it is not of.
    Wanted(&'static str),
}

/// The second results of each word that a hook is shown.
pub struct Given<'a, G> {
    results: &'a [G],
    /// Where those of each word start, and where the last end.
    marks: &'a [usize],
}

impl<G: Clone> Given<'_, G> {
    pub fn one(&self, at: usize) -> G {
        One::total(self.all(at))
    }

    pub fn all(&self, at: usize) -> Vec<G> {
        self.results[self.marks[at]..self.marks[at + 1]].to_vec()
    }
}

/// Lets a `before` case go on into the children that it chooses.
pub struct Steps<'a, Sorts, Mode: Giving> {
    visit: &'a dyn Fn(&Kind, u32) -> u32,
    results: &'a RefCell<Vec<Mode::Result>>,
    sorts: PhantomData<Sorts>,
}

impl<Sorts, Mode: Giving> Steps<'_, Sorts, Mode> {
    /// Rewrites a node or list of the source language.
    pub fn go<F: Branch>(&self, node: F) -> Sorts::To
    where
        Sorts: Maps<F>,
    {
        let new = (self.visit)(&F::KIND, node.encode());
        let is_one = matches!(Sorts::To::KIND, Kind::Sort(_));
        Field::decode(if is_one { in_place_of(node.raw(), Raw::from_word(new)).word() } else { new })
    }

    fn taking<F: Branch>(&self, node: F) -> (Sorts::To, Mode::Total)
    where
        Sorts: Maps<F>,
    {
        let start = self.results.borrow().len();
        (self.go(node), Mode::total(self.results.borrow_mut().split_off(start)))
    }
}

impl<Sorts, G: Clone> Steps<'_, Sorts, One<G>> {
    /// Rewrites a node, and takes its second result.
    pub fn giving<F: Sort>(&self, node: F) -> (Sorts::To, G)
    where
        Sorts: Maps<F>,
    {
        self.taking(node)
    }
}

impl<Sorts, G: Clone> Steps<'_, Sorts, Many<G>> {
    /// Rewrites a node or list, and takes its second results.
    pub fn giving<F: Branch>(&self, node: F) -> (Sorts::To, Vec<G>)
    where
        Sorts: Maps<F>,
    {
        self.taking(node)
    }
}

pub struct Translator<From, To, Sorts, Mode: Giving, T, Bind, Before, After> {
    plan: Plan<Mode::Result>,
    env: Env<T>,
    bind: Option<Bind>,
    before: Before,
    after: RefCell<After>,
    /// A stack of the second results that no case has taken yet.
    results: RefCell<Vec<Mode::Result>>,
    /// What was given for each name that the nodes now being translated declare.
    declared: RefCell<Vec<(Name, Mode::Result)>>,
    languages: PhantomData<(From, To, Sorts)>,
}

impl<From: Lang, To: Lang, Sorts, Mode: Giving, T, Bind, Before, After>
    Translator<From, To, Sorts, Mode, T, Bind, Before, After>
where
    Bind: Fn(Name, Binder, Option<Mode::Result>) -> T,
    Before: Fn(Raw, u16, &[u32], &Env<T>, &Steps<'_, Sorts, Mode>) -> Option<Answer<Mode::Result>>,
    After: FnMut(Stage, Raw, u16, &[u32], &Env<T>, &Given<'_, Mode::Result>) -> Option<Answer<Mode::Result>>,
{
    pub fn new(plan: Plan<Mode::Result>, bind: Option<Bind>, before: Before, after: After) -> Self {
        let (env, results, declared) = Default::default();
        Translator {
            plan,
            env,
            bind,
            before,
            after: RefCell::new(after),
            results,
            declared,
            languages: PhantomData,
        }
    }

    /// Rewrites a node or list, all of whose second results must find a place.
    pub fn run<F: Branch>(&self, node: F) -> Sorts::To
    where
        Sorts: Maps<F>,
    {
        let (new, left) = (self.with_steps(|steps| steps.go(node)), self.results.take().len());
        assert!(
            !Mode::PASSES_ON || left == 0,
            "no case took {left} of the second results, and no list can hold them"
        );
        new
    }

    pub fn run_giving<F: Branch>(&self, node: F) -> (Sorts::To, Mode::Total)
    where
        Sorts: Maps<F>,
    {
        self.with_steps(|steps| steps.taking(node))
    }

    fn with_steps<R>(&self, walk: impl FnOnce(&Steps<'_, Sorts, Mode>) -> R) -> R {
        let visit = |kind: &Kind, word| self.field(Role::Plain, (kind, None), word);
        walk(&Steps { visit: &visit, results: &self.results, sorts: PhantomData })
    }

    fn mark(&self) -> usize {
        self.results.borrow().len()
    }

    /// Translates a field of the first kind for one of the second, if the form has a generated case.
    fn field(&self, role: Role, (kind, wanted): (&Kind, Option<&Kind>), word: u32) -> u32 {
        let (raw, start) = (Raw::from_word(word), self.mark());
        let part = |at| (kind.part(role, at), wanted.map(|wanted| wanted.part(role, at).1));
        let (old, mut words) = match kind {
            Kind::Terminal(_) => return word,
            Kind::Sort(sort) => return self.fit(self.child(sort, raw), wanted, start).word(),
            _ => (raw.node().all_words(), Words::new()),
        };
        let mut named = None;
        for (at, &word) in old.iter().enumerate() {
            let (((role, element), wanted), start) = (part(at), self.mark());
            match (kind, element) {
                (Kind::List(_), Kind::Sort(sort)) => {
                    self.element(sort, wanted, Raw::from_word(word), &mut words)
                }
                _ => words.push(self.field(role, (element, wanted), word)),
            }
            if let Kind::Tuple(_) = kind {
                self.pair_with_name(&mut named, (role, element), word, start);
            }
        }
        match kind {
            _ if words == old => word,
            Kind::List(element) => Raw::list(element, &words).word(),
            _ => raw.node().relist(&words).word(),
        }
    }

    /// Adds to a list all that one of its elements becomes.
    fn element(&self, sort: &str, wanted: Option<&Kind>, old: Raw, list: &mut Words) {
        let start = self.mark();
        let new: SmallVec<[Raw; 4]> =
            elements(self.child(sort, old)).map(|new| self.fit(new, wanted, start)).collect();
        if let Some(as_node) = self.plan.as_node.filter(|_| self.plan.absorbing.contains(&sort)) {
            let given = self.results.borrow_mut().split_off(start);
            list.extend(given.into_iter().map(|result| self.absorbed(as_node(result), wanted).word()));
        }
        list.extend(new.into_iter().map(Raw::word));
    }

    /// A refined form's list may be of a narrower sort than the one that it was.
    fn absorbed(&self, node: Raw, wanted: Option<&Kind>) -> Raw {
        match wanted.and_then(Kind::sort) {
            Some(sort) if !To::LANGUAGE.is_of_sort(node, sort) => {
                panic!("a list of `{sort}` cannot take this second result")
            }
            _ => node,
        }
    }

    fn child(&self, sort: &str, old: Raw) -> Raw {
        let visit = || grow(|| self.node(old));
        let new = match old.may_hold(self.plan.visited) {
            true if origin::is_tracing() => origin::rewriting((From::LANGUAGE, To::LANGUAGE), old, &visit),
            true => visit(),
            false => old,
        };
        match From::LANGUAGE.form(&old.node()) {
            // A pattern that takes the lost sort apart could not tell the target's tags from the source's.
            Some(form) if self.plan.lost.contains(&sort) && !self.plan.lost.contains(&form.sort) => {
                Raw::alloc(form.tag, (1, 0), &[new.word()])
            }
            _ => new,
        }
    }

    /// Has a case with `as` make a node of the wanted sort, if this is none.
    fn fit(&self, node: Raw, wanted: Option<&Kind>, start: usize) -> Raw {
        let Some(sort) = wanted.and_then(Kind::sort).filter(|sort| !To::LANGUAGE.is_of_sort(node, sort))
        else {
            return node;
        };
        let marks = [start, self.mark()];
        let mut answer =
            self.ask(Stage::Wanted(sort), node, &[node.word()], &marks).expect("these cases are total");
        if !Mode::PASSES_ON && answer.given.is_empty() {
            answer.given = self.results.borrow()[start..].to_vec();
        }
        self.settle(answer, &marks).expect("they give a node")
    }

    fn node(&self, raw: Raw) -> Raw {
        let (node, start, outer) = (raw.node(), self.mark(), self.declared.borrow().len());
        let form = From::LANGUAGE.form(&node).unwrap_or_else(|| From::LANGUAGE.refuse(node.tag()));
        let mut words = node.all_words();
        let early = self
            .plan
            .before
            .has(form.tag)
            .then(|| self.with_steps(|steps| (self.before)(raw, form.tag, &words, &self.env, steps)));
        let new = early.flatten().and_then(|answer| self.settle(answer, &[start])).unwrap_or_else(|| {
            self.results.borrow_mut().truncate(start);
            self.descend(raw, form, &mut words)
        });
        if form.scoped != 0 {
            self.declared.borrow_mut().truncate(outer);
        } else if form.binds.is_power_of_two() && form.binds & form.children == 0 {
            self.declare(Name::decode(node.word(form.binds.trailing_zeros() as usize)), start);
        }
        new
    }

    fn descend(&self, raw: Raw, form: &'static Form, words: &mut [u32]) -> Raw {
        let counterparts = self.plan.counterparts;
        let found = counterparts.binary_search_by_key(&form.tag, |(tag, _)| *tag).ok();
        let counterpart = found.map(|at| To::LANGUAGE.forms[usize::from(counterparts[at].1)]);
        let (start, outer) = (self.mark(), self.declared.borrow().len());
        let bind = self.bind.as_ref().map(|bind| {
            move |name, binder| {
                let given = self.declared.borrow()[outer..]
                    .iter()
                    .rfind(|(other, _)| *other == name)
                    .map(|(_, given)| given.clone());
                bind(name, binder, given)
            }
        });
        let (mut marks, mut named, mut changed) = (SmallVec::<[usize; 9]>::from_elem(start, 1), None, false);
        for (at, (&role, kind)) in form.roles.iter().zip(form.fields).enumerate() {
            let (old, kinds) = (words[at], (kind, counterpart.map(|other| &other.fields[at])));
            let scoping = scoping::<From, _>(bind.as_ref(), &raw.node());
            words[at] =
                self.env.at_field::<From, _>(scoping, (raw, words, at), || self.field(role, kinds, old));
            changed |= words[at] != old;
            self.pair_with_name(&mut named, (role, kind), old, marks[at]);
            marks.push(self.mark());
        }
        let build = || match counterpart {
            Some(other) if changed || other.tag != form.tag => To::LANGUAGE.build(other, words),
            None if changed => Raw::of_form(form, words),
            _ => raw,
        };
        if let Some(answer) = self.ask(Stage::Fields, raw, words, &marks) {
            return self.settle(answer, &marks).unwrap_or_else(build);
        }
        let (built, marks) = (build(), [start, self.mark()]);
        let answer =
            self.plan.built.has(form.tag).then(|| self.ask(Stage::Built, raw, &[built.word()], &marks));
        let generated = || Answer { node: None, given: Vec::new(), taken: 0 };
        self.settle(answer.flatten().unwrap_or_else(generated), &marks).unwrap_or(built)
    }

    fn ask(&self, stage: Stage, raw: Raw, words: &[u32], marks: &[usize]) -> Option<Answer<Mode::Result>> {
        let given = Given { results: &self.results.borrow(), marks };
        (self.after.borrow_mut())(stage, raw, raw.node().tag(), words, &self.env, &given)
    }

    /// Leaves on the stack what the node gives in all.
    fn settle(&self, Answer { node, given, taken }: Answer<Mode::Result>, marks: &[usize]) -> Option<Raw> {
        let results = &mut *self.results.borrow_mut();
        if Mode::PASSES_ON {
            for at in (0..marks.len() - 1).rev().filter(|at| taken >> at & 1 == 1) {
                results.drain(marks[at]..marks[at + 1]);
            }
        } else {
            results.truncate(marks[0]);
        }
        results.extend(given);
        node
    }

    /// A `bind Name` stands for what the next node beside it gives, outside its scope.
    fn pair_with_name(&self, named: &mut Option<Name>, marked: (Role, &Kind), word: u32, start: usize) {
        match marked {
            (Role::Bind, Kind::Terminal(_)) => *named = Some(Name::decode(word)),
            (Role::Plain, Kind::Sort(_))
                if self.mark() > start
                    && let Some(name) = named.take() =>
            {
                self.declare(name, start)
            }
            _ => {}
        }
    }

    fn declare(&self, name: Name, start: usize) {
        if !Mode::PASSES_ON && self.bind.is_some() {
            self.declared
                .borrow_mut()
                .extend(self.results.borrow().get(start).map(|given| (name, given.clone())));
        }
    }
}
