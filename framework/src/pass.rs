//! A pass as a value.

use std::any::Any;
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::iter::zip;
use std::marker::PhantomData;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::names::{Supply, qualified, replace_names};
use crate::origin::{self, Origin};
use crate::session::Value;
use crate::smart::with_smart;
use crate::store::next_id;
use crate::{Branch, Data, Diagnostic, Diagnostics, FormSet, Kind, Lang, Language, List, Name, Raw, Sort};

const MOST_ROUNDS: usize = 100;

/// Turns a program, a list of items of the sort `A`, into one of `B`.
///
/// A pass splits the program into jobs, each an input and a context, and a [`Session`](crate::Session)
/// remembers the result of each job. Jobs may run on several threads. So a pass's functions must be pure.
/// What a job needs to know of other items, it is given as its context, or it can [`ask`](crate::ask).
pub struct Pass<A, B> {
    pub(crate) erased: AnyPass,
    sorts: PhantomData<fn(A) -> B>,
}

/// A pass without its types, as a command line picks it. Clones share their memoized results.
#[derive(Clone)]
pub struct AnyPass {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it does, in a line.
    pub description: &'static str,
    /// The language that it reads.
    pub source: &'static Language,
    /// The language that it writes.
    pub target: &'static Language,
    /// Whether a pipeline is still right without it.
    pub optional: bool,
    pub(crate) item_sort: &'static str,
    shares: bool,
    /// A job gives back its input if that holds none of these forms.
    sought: Option<&'static FormSet>,
    /// Whether each item is a job.
    is_item_wise: bool,
    pub(crate) always_smart: bool,
    work: Arc<Work>,
}

struct Work {
    split: Box<dyn Fn(Raw) -> Jobs + Send + Sync>,
    run: Box<Run>,
}

type Run = dyn Fn(Raw, &Value) -> Result<RawItems, Diagnostics> + Send + Sync;
type RawItems = SmallVec<[Raw; 4]>;

pub(crate) struct Jobs {
    pub(crate) inputs: Vec<Raw>,
    pub(crate) contexts: Contexts,
}

pub(crate) enum Contexts {
    Shared(Value),
    Each(Box<dyn ContextList>),
}

/// A vector of contexts, without their type. After an edit nearly all are only compared.
pub(crate) trait ContextList: Any + Send + Sync {
    fn value(&self, at: usize) -> Value;
    fn count_same(&self, range: Range<usize>, old: &dyn ContextList, old_at: usize) -> usize;
}

impl<C: Data + Clone> ContextList for Vec<C> {
    fn value(&self, at: usize) -> Value {
        Value::new(self[at].clone())
    }

    fn count_same(&self, range: Range<usize>, old: &dyn ContextList, old_at: usize) -> usize {
        let old: &Self = (old as &dyn Any).downcast_ref().expect("a pass has one type of context");
        zip(&self[range], &old[old_at..]).take_while(|(new, old)| new == old).count()
    }
}

impl Jobs {
    #[inline]
    pub(crate) fn context(&self, at: usize) -> Cow<'_, Value> {
        match &self.contexts {
            Contexts::Shared(context) => Cow::Borrowed(context),
            Contexts::Each(contexts) => Cow::Owned(contexts.value(at)),
        }
    }

    /// How many jobs in a row, from a position of each on, are equal and `allowed`.
    pub(crate) fn count_same(
        &self,
        at: usize,
        old: &Jobs,
        old_at: usize,
        allowed: impl Iterator<Item = bool>,
    ) -> usize {
        let inputs = zip(zip(&self.inputs[at..], &old.inputs[old_at..]), allowed);
        let mut same = inputs.take_while(|((new, old), is_allowed)| *is_allowed && new == old);
        match (&self.contexts, &old.contexts) {
            (Contexts::Shared(new), Contexts::Shared(old)) if new == old => same.count(),
            (Contexts::Each(new), Contexts::Each(old)) => {
                // A few at a time, so that no more inputs are compared than contexts prove to be the same.
                let (step, mut count) = (32, 0);
                loop {
                    let next = at + count..at + count + same.by_ref().take(step).count();
                    let more = new.count_same(next, &**old, old_at + count);
                    count += more;
                    if more < step {
                        return count;
                    }
                }
            }
            _ => 0,
        }
    }
}

/// What a job made.
#[derive(PartialEq, Eq)]
pub(crate) struct Made {
    pub(crate) items: RawItems,
    /// Those of its items' names that came from `fresh`.
    pub(crate) fresh_names: Vec<Name>,
}

impl<A: Sort, B: Sort> Pass<A, B> {
    /// A pass that rewrites each item by itself.
    pub fn each_item(
        name: &'static str,
        description: &'static str,
        run: impl Fn(A) -> B + Send + Sync + 'static,
    ) -> Self {
        Self::with_context(name, description, |_| (), move |item, ()| Ok([run(item)]))
    }

    /// A pass that shows every item one summary of the program, such as its declarations. An item may
    /// become any number of items. A change to the summary redoes them all, so keep it small. Each job gets
    /// a clone of it: a node, a [`Map`](crate::Map) or an `Arc` makes that cheap.
    pub fn with_context<C: Data + Clone, Items: IntoIterator<Item = B>>(
        name: &'static str,
        description: &'static str,
        summarize: impl Fn(List<A>) -> C + Send + Sync + 'static,
        run: impl Fn(A, C) -> Result<Items, Diagnostics> + Send + Sync + 'static,
    ) -> Self {
        Self::lending_context(name, description, summarize, move |item, context| run(item, context.clone()))
    }

    /// Likewise with no clone, for whose count threads would contend.
    pub fn lending_context<C: Data, Items: IntoIterator<Item = B>>(
        name: &'static str,
        description: &'static str,
        summarize: impl Fn(List<A>) -> C + Send + Sync + 'static,
        run: impl Fn(A, &C) -> Result<Items, Diagnostics> + Send + Sync + 'static,
    ) -> Self {
        let split = move |program: List<A>| Jobs {
            inputs: program.raw().elements(),
            contexts: Contexts::Shared(Value::new(summarize(program))),
        };
        let mut pass = Self::of_parts(name, description, split, run);
        pass.erased.is_item_wise = true;
        pass
    }

    /// A pass that needs the whole program at once.
    pub fn whole_program<Items: IntoIterator<Item = B>>(
        name: &'static str,
        description: &'static str,
        run: impl Fn(List<A>) -> Result<Items, Diagnostics> + Send + Sync + 'static,
    ) -> Self {
        Self::jobs(name, description, |program| vec![(program, ())], move |program, ()| run(program))
    }

    /// A pass that chooses its jobs: say each item, with just the items that it refers to. `split` runs
    /// after every edit, and makes no fresh names. The results are joined in order.
    pub fn jobs<I: Branch<Lang = A::Lang>, C: Data + Clone, Items: IntoIterator<Item = B>>(
        name: &'static str,
        description: &'static str,
        split: impl Fn(List<A>) -> Vec<(I, C)> + Send + Sync + 'static,
        run: impl Fn(I, C) -> Result<Items, Diagnostics> + Send + Sync + 'static,
    ) -> Self {
        let split = move |program: List<A>| {
            let (inputs, contexts): (_, Vec<C>) =
                split(program).into_iter().map(|(input, context)| (input.raw(), context)).unzip();
            Jobs { inputs, contexts: Contexts::Each(Box::new(contexts)) }
        };
        Self::of_parts(name, description, split, move |input, context: &C| run(input, context.clone()))
    }

    fn of_parts<I: Branch, C: Data, Items: IntoIterator<Item = B>>(
        name: &'static str,
        description: &'static str,
        split: impl Fn(List<A>) -> Jobs + Send + Sync + 'static,
        run: impl Fn(I, &C) -> Result<Items, Diagnostics> + Send + Sync + 'static,
    ) -> Self {
        let work = Work {
            split: Box::new(move |program| split(List::from_raw(program))),
            run: Box::new(move |input, context| {
                Ok(run(I::from_raw(input), context.get())?.into_iter().map(B::raw).collect())
            }),
        };
        let (source, target) = (<A::Lang as Lang>::LANGUAGE, <B::Lang as Lang>::LANGUAGE);
        Pass {
            erased: AnyPass {
                name,
                description,
                source,
                target,
                optional: false,
                item_sort: A::KIND.sort().expect("a sort has a name"),
                shares: false,
                sought: None,
                is_item_wise: false,
                always_smart: false,
                work: Arc::new(work),
            },
            sorts: PhantomData,
        }
    }

    /// Keeps only the first of equal items, so that each job may make the helpers that it needs.
    pub fn sharing(mut self) -> Self {
        self.erased.shares = true;
        self
    }

    /// For `pass!`, which knows the forms that its cases match.
    #[doc(hidden)]
    pub fn seeking(mut self, forms: &'static FormSet) -> Self {
        self.erased.sought = Some(forms);
        self
    }

    /// Its name on the command line.
    pub fn name(&self) -> &'static str {
        self.erased.name
    }

    /// Runs the pass once, remembering nothing.
    pub fn apply(&self, program: List<A>) -> Result<List<B>, Diagnostics> {
        self.erased.apply_once(program.raw()).map(List::from_raw)
    }
}

impl<A: Sort> Pass<A, A> {
    /// Marks the pass as one that users may switch off.
    pub fn optional(mut self) -> Self {
        self.erased.optional = true;
        self
    }
}

impl AnyPass {
    /// Whether a job is sure to give back that input.
    #[inline]
    pub(crate) fn leaves_alone(&self, input: Raw) -> bool {
        self.sought.is_some_and(|forms| !input.may_hold(*forms)) && !origin::is_tracing()
    }

    /// Likewise, for the whole pass.
    pub(crate) fn keeps(&self, program: Raw) -> bool {
        self.is_item_wise
            && !self.shares
            && self.leaves_alone(program)
            && self.target.check_forms(program).is_ok()
    }

    pub(crate) fn split(&self, program: Raw) -> Jobs {
        self.taking_blame(|| None, || Supply::closed().serve(|| (self.work.split)(program)))
    }

    pub(crate) fn run(&self, input: Raw, context: &Value) -> Result<Made, Diagnostics> {
        let (owner, mut supply) = (|| self.source.item_name(input), Supply::above(input, context));
        let run = || self.taking_blame(owner, || (self.work.run)(input, context));
        let run = || if self.always_smart { with_smart(true, run) } else { run() };
        let (_origin, first_id) = (origin::matching(self.source, input), next_id());
        let mut items = supply.serve(run);
        if supply.must_restart() {
            items = supply.serve(run);
        }
        let blamed = |errors: Diagnostics| {
            Vec::from_iter(errors.into_iter().map(|error| Origin::current().blame(error)))
        };
        let mut made = Made { items: items.map_err(blamed)?, fresh_names: Vec::new() };
        if origin::is_tracing() {
            origin::infer(self.target, &made.items, first_id);
        }
        if supply.is_used() {
            let names = made.items.iter().filter_map(|&item| self.target.item_name(item));
            made.fresh_names.extend(names.filter(|&name| supply.gave(name)));
            owner().into_iter().for_each(|owner| made.qualify(owner));
        }
        Ok(made)
    }

    /// The program that the jobs' items make, which may be much `like` another.
    pub(crate) fn join(
        &self,
        like: Raw,
        items: &mut [Raw],
        fresh_names: &[Name],
    ) -> Result<Raw, Diagnostics> {
        let words: Vec<u32> = match self.shares {
            true if origin::is_tracing() => without_repeats(&mut origin::merge_equal(items)),
            true => without_repeats(items),
            false => items.iter().map(|item| item.word()).collect(),
        };
        let output = like.edited(&words).unwrap_or_else(|| Raw::list(&Kind::Sort(self.item_sort), &words));
        let blame = |why| vec![Diagnostic::new(format!("the output of `{}` is wrong: {why}", self.name))];
        self.target.check_forms(output).and_then(|()| self.check_names(items, fresh_names)).map_err(blame)?;
        Ok(output)
    }

    /// Jobs do not see each other's fresh names, and one that has no name of its own cannot mark them.
    fn check_names(&self, items: &[Raw], fresh_names: &[Name]) -> Result<(), String> {
        let mut named: FxHashMap<Name, Option<Raw>> = fresh_names.iter().map(|&name| (name, None)).collect();
        for &item in if named.is_empty() { &[] } else { items } {
            if let Some(name) = self.target.item_name(item)
                && named.get_mut(&name).is_some_and(|first| *first.get_or_insert(item) != item)
            {
                let advice =
                    "items that make fresh ones need names of their own, or use `Pass::whole_program`";
                return Err(format!("two items have the fresh name `{name}`: {advice}"));
            }
        }
        Ok(())
    }

    /// A panic goes on, with a message that names this pass and the item.
    fn taking_blame<R>(&self, item: impl FnOnce() -> Option<Name>, work: impl FnOnce() -> R) -> R {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let item = item().map_or("the whole program".to_owned(), |name| format!("`{name}`"));
            let message = format!("the pass `{}` panicked on {item}: {}", self.name, panic_message(&*panic));
            resume_unwind(Box::new(message))
        })
    }

    /// A pass that runs these again and again, until the program stays the same. It takes the name of
    /// the last, which must write the language that the first reads.
    pub fn fixed_point(passes: &[AnyPass]) -> Option<AnyPass> {
        let (first, last) = passes.first().zip(passes.last()).filter(|(a, z)| a.source == z.target)?;
        let (passes, names) = (passes.to_vec(), format!("`{}` to `{}`", first.name, last.name));
        let run = move |mut program: Raw, _: &Value| {
            for _ in 0..MOST_ROUNDS {
                let next = passes.iter().try_fold(program, |program, pass| pass.apply_once(program))?;
                if std::mem::replace(&mut program, next) == next {
                    return Ok(program.node().children().collect());
                }
            }
            let message = format!("the passes from {names} reach no fixed point in {MOST_ROUNDS} rounds");
            Err(vec![Diagnostic::new(message)])
        };
        let split = |program| Jobs { inputs: vec![program], contexts: Contexts::Shared(Value::new(())) };
        let work = Work { split: Box::new(split), run: Box::new(run) };
        Some(AnyPass { source: first.source, sought: None, work: Arc::new(work), ..last.clone() })
    }
}

/// Each repeat becomes the very node that came first, so that after an edit they compare in no time.
fn without_repeats(items: &mut [Raw]) -> Vec<u32> {
    let mut firsts = IndexSet::with_capacity_and_hasher(items.len(), FxBuildHasher);
    for item in items {
        let (at, _) = firsts.insert_full(*item);
        *item = firsts[at];
    }
    firsts.iter().map(|item| item.word()).collect()
}

impl Made {
    /// Marks the items' fresh names as those of the job for `owner`.
    fn qualify(&mut self, owner: Name) {
        let Some(lowest) = self.fresh_names.iter().map(|name| name.serial()).min() else { return };
        let new_names = self.fresh_names.iter().map(|&name| (name, qualified(owner, name))).collect();
        self.items.iter_mut().for_each(|item| *item = replace_names(*item, &new_names, lowest));
        self.fresh_names.iter_mut().for_each(|name| *name = new_names[name]);
    }
}

/// What a caught panic said. That of a pass names the pass and the item.
pub fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

impl<A, B> From<Pass<A, B>> for AnyPass {
    fn from(pass: Pass<A, B>) -> AnyPass {
        pass.erased
    }
}

impl PartialEq for AnyPass {
    fn eq(&self, other: &AnyPass) -> bool {
        Arc::ptr_eq(&self.work, &other.work)
    }
}

impl Eq for AnyPass {}

impl Hash for AnyPass {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.work).hash(state);
    }
}
