//! The containers of a program's tables, as one thread has them.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, collect, remembered};
use passmill_ir::Capabilities;
use passmill_ir::build::with_body;
use passmill_ir::loops::{self, *};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::configuration::{Configuration, Contents, Plan, plans};
use super::layout::Layout;
use super::methods;
use super::needs::Survey;
use super::operations::Operations;
use crate::library::Library;
use crate::specialize::{Specializer, Stock, is_guarded, references};
use crate::template::Outcome;

/// All that the containers follow from.
pub struct Schema {
    target: Capabilities,
    library: Library,
    pub declarations: List<Item>,
    plans: IndexMap<Name, Plan, FxBuildHasher>,
    stock: Arc<Stock>,
}

impl Schema {
    pub fn new(target: Capabilities, library: Library, declarations: List<Item>, survey: &Survey) -> Schema {
        let plans = plans(survey, target).into_iter().map(|plan| (plan.name, plan)).collect();
        Schema { target, library, declarations, plans, stock: Arc::default() }
    }
}

pub struct Containers {
    pub cx: Specializer,
    schema: Arc<Schema>,
    /// By table. One that is a single number has none.
    layouts: FxHashMap<Name, Rc<Layout>>,
}

impl Containers {
    /// Each thread makes them once.
    pub fn of(schema: &Arc<Schema>) -> Outcome<Rc<Containers>> {
        let last = remembered((schema.target, schema.library), |_| RefCell::new(None::<Rc<Containers>>));
        let known = last.take().filter(|known| Arc::ptr_eq(&known.schema, schema));
        let own = known.map_or_else(|| Containers::new(schema).map(Rc::new), Ok)?;
        last.replace(Some(Rc::clone(&own)));
        Ok(own)
    }

    fn new(schema: &Arc<Schema>) -> Outcome<Containers> {
        let mut cx = Specializer::new(schema.library.catalog()?, schema.target, schema.declarations);
        cx.stock = Arc::clone(&schema.stock);
        let (mut layouts, mut sharers) =
            (FxHashMap::default(), IndexMap::<_, Vec<&Plan>, FxBuildHasher>::default());
        for plan in schema.plans.values().filter(|plan| number_of(plan).is_none()) {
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
        Ok(Containers { cx, schema: Arc::clone(schema), layouts })
    }

    /// That of the state variable which a table becomes.
    pub fn type_of(&self, table: Name) -> Type {
        number_of(&self.schema.plans[&table]).unwrap_or_else(|| self.layouts[&table].ty)
    }

    /// A function with calls in place of its reads and updates, and the members that it needs, which are made.
    pub fn lower(&self, function: Item) -> Outcome<(Item, Vec<Name>)> {
        let (cx, tables) =
            (&self.cx, collect!(function, loops { Cell(table, ..) | Update(table, ..) => table }));
        let (Function(.., body), [_, ..]) = (function.view(), &tables[..]) else {
            return Ok((function, Vec::new()));
        };
        let origin = Origin::of(function).enter();
        let rewritten =
            with_body(function, cx.in_function(Some(body), || self.operations(tables).lower(body))?);
        drop(origin);
        let needs = [cx.methods_called.take(), references(rewritten)].concat();
        cx.make(&needs);
        Ok((rewritten, needs))
    }

    fn operations(&self, tables: Vec<Name>) -> Operations<'_> {
        let mut operations = Operations { tables: FxHashMap::default(), numbers: FxHashMap::default() };
        for name in tables {
            let (plan, receiver) = (&self.schema.plans[&name], || state_var(name, self.type_of(name)));
            match self.layouts.get(&name) {
                Some(layout) => {
                    let table = || methods::Table {
                        cx: &self.cx,
                        plan,
                        receiver: receiver(),
                        layout: Rc::clone(layout),
                    };
                    operations.tables.entry(name).or_insert_with(table);
                }
                None => _ = operations.numbers.entry(name).or_insert_with(receiver),
            }
        }
        operations
    }
}

/// The type of a table that is one plain number.
fn number_of(plan: &Plan) -> Option<Type> {
    match (plan.configuration.key, &plan.configuration.columns[..]) {
        (None, &[Contents::Total(ty)]) if ty == passmill_ir::number_type(ty) => Some(ty),
        _ => None,
    }
}
