//! Takes tables, with their reads and updates. Leaves a container type for each configuration of a table, and a state
//! variable of that type for each table.
//!
//! ```text
//! table degree[Int] { total n }   degree[node].n += 1   =>   container TotalsByInt { .. }   state degree   degree.add(node)
//! ```

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use indexmap::IndexMap;
use passmill_framework::origin::{self, Origin};
use passmill_framework::{List, Name, Pass, exists, remembered};
use passmill_ir::build::{lowered, with_body};
use passmill_ir::loops::{self, *};
use passmill_ir::lowering::tableless;
use passmill_ir::{Capabilities, container_of};
use rustc_hash::FxHashMap;

use crate::library::Library;
use crate::specialize::{Specializer, Wanted, is_guarded, references};
use crate::tables::{self, Configuration, Contents, Layout, Operations, Plan, Survey, plans, survey};
use crate::template::Outcome;

pub fn instantiate_containers(target: Capabilities, library: Library) -> Pass<Item, tableless::Item> {
    let description = "Chooses the container of each table, and has each read and update call it.";
    Pass::whole_program("instantiate-containers", description, move |program: List<Item>| {
        let survey = survey(program);
        if survey.tables.is_empty() {
            return without_tables(program);
        }
        let is_declaration =
            |item: &Item| !matches!(item.view(), Function(..)) || container_of(*item).is_some();
        let declarations: List<Item> = program.iter().filter(is_declaration).collect();
        let last_run = remembered((target, library), |_| RefCell::new(None::<Containers>));
        // Most edits change what a function does with its tables, but not what it needs of their containers.
        if let Some(mut known) = last_run.take()
            && (known.declarations, &known.survey) == (declarations, &survey)
            && !origin::is_tracing()
            && let Some(items) = known.serve(program)?
        {
            last_run.replace(Some(known));
            return without_tables(items);
        }
        let mut new =
            Containers::new(Specializer::new(library.catalog()?, target, program), declarations, survey)?;
        let items = new.serve(program)?.expect("new containers serve any needs");
        last_run.replace((!origin::is_tracing()).then_some(new));
        without_tables(items)
    })
}

fn without_tables(items: impl IntoIterator<Item = Item>) -> Outcome<Vec<tableless::Item>> {
    items.into_iter().map(|item| lowered(item, item).map_err(|error| vec![error])).collect()
}

/// The containers of a program's tables.
struct Containers {
    cx: Specializer,
    declarations: List<Item>,
    survey: Rc<Survey>,
    plans: Vec<Plan>,
    /// By table. One that is a single number has none.
    layouts: FxHashMap<Name, Rc<Layout>>,
    /// What became of each function that uses a table, and the members that it needs.
    users: FxHashMap<Item, (Item, Vec<Name>)>,
    /// The members that the first program needed, in order, and the containers' items.
    made: Option<(Wanted, Vec<Item>)>,
}

impl Containers {
    fn new(cx: Specializer, declarations: List<Item>, survey: Rc<Survey>) -> Outcome<Containers> {
        let plans = plans(&survey, cx.target);
        let (mut layouts, mut sharers) = (FxHashMap::default(), IndexMap::<_, Vec<&Plan>>::new());
        for plan in plans.iter().filter(|plan| number_of(plan).is_none()) {
            sharers.entry(&plan.configuration).or_default().push(plan);
        }
        let is_guarded = |table: &&Configuration| {
            !table.has_rows && table.key_count == 0 && table.key.is_some_and(|key| is_guarded(cx.target, key))
        };
        let any_guarded = sharers.keys().any(is_guarded);
        for plans in sharers.into_values() {
            let layout = Rc::new(Layout::new(&cx, &plans, any_guarded)?);
            layouts.extend(plans.iter().map(|plan| (plan.name, Rc::clone(&layout))));
        }
        Ok(Containers { cx, declarations, survey, plans, layouts, users: FxHashMap::default(), made: None })
    }

    /// The program with no tables. Names and positions follow from the order in which members are first needed, so a
    /// later program must need the same.
    fn serve(&mut self, program: List<Item>) -> Outcome<Option<Vec<Item>>> {
        let (cx, operations) = (&self.cx, operations(&self.cx, &self.plans, &self.layouts));
        let (mut items, mut wanted, mut first_table) = (Vec::new(), Wanted::default(), None);
        for item in program {
            let _origin = Origin::of(item).enter();
            match item.view() {
                Table(name, comment, ..) => {
                    let variable = operations
                        .tables
                        .get(&name)
                        .map_or_else(|| operations.numbers[&name], |table| table.receiver);
                    first_table.get_or_insert(items.len());
                    items.extend([remark(name, comment), state(name, passmill_ir::type_of(variable))]);
                }
                Function(.., body)
                    if self.users.contains_key(&item)
                        || exists!(body, loops { Cell(..) | Update(..) => true }) =>
                {
                    let (user, needs) = &*match self.users.entry(item) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => {
                            let user =
                                with_body(item, cx.in_function(Some(body), || operations.lower(body))?);
                            new.insert((user, [cx.methods_called.take(), references(user)].concat()))
                        }
                    };
                    items.push(*user);
                    wanted.extend(needs);
                }
                _ => items.push(item),
            }
        }
        let (needed, containers) = match &mut self.made {
            Some(made) => made,
            none => none.insert((wanted.clone(), cx.items_for(wanted.clone(), &items)?)),
        };
        let at = first_table.unwrap_or_default();
        Ok(needed.iter().eq(&wanted).then(|| [&items[..at], containers, &items[at..]].concat()))
    }
}

/// The type of a table that is one plain number.
fn number_of(plan: &Plan) -> Option<Type> {
    match (plan.configuration.key, &plan.configuration.columns[..]) {
        (None, &[Contents::Total(ty)]) if ty == passmill_ir::number_type(ty) => Some(ty),
        _ => None,
    }
}

fn operations<'a>(
    cx: &'a Specializer,
    plans: &'a [Plan],
    layouts: &FxHashMap<Name, Rc<Layout>>,
) -> Operations<'a> {
    let table = |plan: &'a Plan| {
        let layout = Rc::clone(layouts.get(&plan.name)?);
        Some((plan.name, tables::Table { cx, plan, receiver: state_var(plan.name, layout.ty), layout }))
    };
    let number = |plan: &Plan| Some((plan.name, state_var(plan.name, number_of(plan)?)));
    Operations {
        tables: plans.iter().filter_map(table).collect(),
        numbers: plans.iter().filter_map(number).collect(),
    }
}
