//! A pass as a value.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use crate::names::with_fresh_names;
use crate::smart::with_smart;
use crate::{Branch, Diagnostic, Diagnostics, Lang, Language, List, Name, Raw, Sort};

const MOST_ROUNDS: usize = 100;

/// Turns a program, a list of items of the sort `A`, into one of `B`.
///
/// A pass splits the program into jobs, each an input and a context, and a [`Session`](crate::Session)
/// remembers the result of each job. So a pass's functions must be pure.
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
    shares: bool,
    pub(crate) always_smart: bool,
    work: Arc<Work>,
}

struct Work {
    split: Box<dyn Fn(Raw) -> Vec<[Raw; 2]> + Send + Sync>,
    run: Box<dyn Fn([Raw; 2]) -> Outcome + Send + Sync>,
}

type Outcome = Result<Vec<Raw>, Diagnostics>;

impl<A: Sort, B: Sort> Pass<A, B> {
    /// A pass that rewrites each item by itself.
    pub fn each_item(
        name: &'static str,
        description: &'static str,
        run: impl Fn(A) -> B + Send + Sync + 'static,
    ) -> Self {
        Self::with_context(name, description, |_| List::<A>::from([]), move |item, _| Ok([run(item)]))
    }

    /// A pass that shows every item one summary of the program, such as its declarations. An item may
    /// become any number of items. A change to the summary redoes them all, so keep it small.
    pub fn with_context<C: Branch<Lang = A::Lang>, Items: IntoIterator<Item = B>>(
        name: &'static str,
        description: &'static str,
        summarize: impl Fn(List<A>) -> C + Send + Sync + 'static,
        run: impl Fn(A, C) -> Result<Items, Diagnostics> + Send + Sync + 'static,
    ) -> Self {
        let split = move |program: List<A>| {
            let context = crate::first_equal(summarize(program));
            program.iter().map(|item| (item, context)).collect()
        };
        Self::jobs(name, description, split, run)
    }

    /// A pass that needs the whole program at once.
    pub fn whole_program<Items: IntoIterator<Item = B>>(
        name: &'static str,
        description: &'static str,
        run: impl Fn(List<A>) -> Result<Items, Diagnostics> + Send + Sync + 'static,
    ) -> Self {
        Self::jobs(
            name,
            description,
            |program| vec![(program, List::<A>::from([]))],
            move |program, _| run(program),
        )
    }

    /// A pass that chooses its jobs: say each item, with just the items that it refers to. `split` runs
    /// after every edit, and makes no fresh names. The results are joined in order.
    pub fn jobs<I: Branch<Lang = A::Lang>, C: Branch<Lang = A::Lang>, Items: IntoIterator<Item = B>>(
        name: &'static str,
        description: &'static str,
        split: impl Fn(List<A>) -> Vec<(I, C)> + Send + Sync + 'static,
        run: impl Fn(I, C) -> Result<Items, Diagnostics> + Send + Sync + 'static,
    ) -> Self {
        let work = Work {
            split: Box::new(move |program| {
                split(List::from_raw(program))
                    .into_iter()
                    .map(|(input, context)| [input.raw(), context.raw()])
                    .collect()
            }),
            run: Box::new(move |[input, context]| {
                Ok(run(I::from_raw(input), C::from_raw(context))?.into_iter().map(B::raw).collect())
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
                shares: false,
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
    /// Splits the program, and has `run` do each job, of so many, and add its items to the others.
    pub(crate) fn apply(
        &self,
        program: Raw,
        mut run: impl FnMut([Raw; 2], usize, &mut Vec<u32>) -> Result<(), Diagnostics>,
    ) -> Result<Raw, Diagnostics> {
        let _span = tracing::info_span!("pass", name = self.name).entered();
        let jobs = self.taking_blame(|| None, || (self.work.split)(program));
        let (mut items, mut errors) = (Vec::with_capacity(jobs.len()), Vec::new());
        for &job in &jobs {
            if let Err(more) = run(job, jobs.len(), &mut items) {
                errors.extend(more);
            }
        }
        if self.shares {
            let mut seen = rustc_hash::FxHashSet::with_capacity_and_hasher(items.len(), Default::default());
            items.retain(|&item| seen.insert(Raw::from_word(item)));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let output = program.node().relist(&items);
        let blame = |why| vec![Diagnostic::new(format!("the output of `{}` is wrong: {why}", self.name))];
        self.target.check_forms(output).map(|()| output).map_err(blame)
    }

    pub(crate) fn run(&self, job: [Raw; 2]) -> Outcome {
        let item = || self.source.item_name(job[0]);
        let run = || with_fresh_names(self.source, job, || self.taking_blame(item, || (self.work.run)(job)));
        if self.always_smart { with_smart(true, run) } else { run() }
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
        let run = move |[mut program, _]: [Raw; 2]| {
            for _ in 0..MOST_ROUNDS {
                let next = passes.iter().try_fold(program, |program, pass| pass.apply_once(program))?;
                if std::mem::replace(&mut program, next) == next {
                    return Ok(program.node().children().collect());
                }
            }
            let message = format!("the passes from {names} reach no fixed point in {MOST_ROUNDS} rounds");
            Err(vec![Diagnostic::new(message)])
        };
        let work = Work { split: Box::new(|program| vec![[program, program]]), run: Box::new(run) };
        Some(AnyPass { source: first.source, work: Arc::new(work), ..last.clone() })
    }

    /// Runs the pass on a program of its source language, remembering nothing.
    pub fn apply_once(&self, program: Raw) -> Result<Raw, Diagnostics> {
        self.apply_counting(program).map(|(output, _)| output)
    }

    /// Likewise, with the number of jobs.
    pub(crate) fn apply_counting(&self, program: Raw) -> Result<(Raw, usize), Diagnostics> {
        let mut jobs = 0;
        let output = self.apply(program, |job, count, items| {
            jobs = count;
            self.run(job).map(|results| items.extend(results.into_iter().map(Raw::word)))
        })?;
        Ok((output, jobs))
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
