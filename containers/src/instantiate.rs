//! Takes tables, with their reads and updates. Leaves a container type for each configuration of a table, and a state
//! variable of that type for each table.
//!
//! ```text
//! table degree[Int] { total n }   degree[node].n += 1   =>   container TotalsByInt { .. }   state degree   degree.add(node)
//! ```

use std::cell::RefCell;
use std::iter::zip;
use std::rc::Rc;
use std::sync::Arc;

use passmill_framework::origin::{self, Origin};
use passmill_framework::{List, Name, Pass, on_each, remembered};
use passmill_ir::build::lowered;
use passmill_ir::loops::*;
use passmill_ir::lowering::tableless;
use passmill_ir::{Capabilities, container_of};
use rustc_hash::FxHashMap;

use crate::library::Library;
use crate::specialize::{Wanted, renamed};
use crate::tables::{Containers, Schema, Survey, survey};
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
        let last_run = remembered((target, library), |_| RefCell::new(None::<Instantiation>));
        // Most edits change what a function does with its tables, but not what it needs of their containers.
        if let Some(mut known) = last_run.take()
            && (known.schema.declarations, &known.survey) == (declarations, &survey)
            && !origin::is_tracing()
            && let Some(items) = known.serve(program)?
        {
            last_run.replace(Some(known));
            return without_tables(items);
        }
        let schema = Arc::new(Schema::new(target, library, declarations, &survey));
        let mut new = Instantiation { schema, survey, functions: FxHashMap::default(), made: None };
        let items = new.serve(program)?.expect("new containers serve any needs");
        last_run.replace((!origin::is_tracing()).then_some(new));
        without_tables(items)
    })
}

fn without_tables(items: impl IntoIterator<Item = Item>) -> Outcome<Vec<tableless::Item>> {
    items.into_iter().map(|item| lowered(item, item).map_err(|error| vec![error])).collect()
}

/// What the pass has done for some tables.
struct Instantiation {
    schema: Arc<Schema>,
    survey: Rc<Survey>,
    /// What became of each function, and the members that it needs.
    functions: FxHashMap<Item, (Item, Vec<Name>)>,
    /// The members that the first program needed, in order, and the containers' items.
    made: Option<(Wanted, Vec<Item>)>,
}

impl Instantiation {
    /// The program with no tables. Names and positions follow from the order in which members are first needed, so a
    /// later program must need the same.
    fn serve(&mut self, program: List<Item>) -> Outcome<Option<Vec<Item>>> {
        let is_new = |item: &Item| matches!(item.view(), Function(..)) && !self.functions.contains_key(item);
        let (new, schema) = (Vec::from_iter(program.iter().filter(is_new)), Arc::clone(&self.schema));
        let rewritten = on_each(new.clone(), move |_, function| Containers::of(&schema)?.lower(function));
        self.functions.reserve(new.len());
        for (function, rewritten) in zip(new, rewritten) {
            self.functions.insert(function, rewritten?);
        }

        let containers = Containers::of(&self.schema)?;
        let (mut items, mut wanted, mut first_table) = (Vec::new(), Wanted::default(), None);
        for item in program {
            match item.view() {
                Table(name, comment, ..) => {
                    let _origin = Origin::of(item).enter();
                    first_table.get_or_insert(items.len());
                    items.extend([remark(name, comment), state(name, containers.type_of(name))]);
                }
                Function(..) => {
                    let (rewritten, needs) = &self.functions[&item];
                    items.push(*rewritten);
                    wanted.extend(needs);
                }
                _ => items.push(item),
            }
        }
        let (needed, members) = match &mut self.made {
            Some(made) => made,
            none => none.insert((wanted.clone(), containers.cx.items_for(wanted.clone(), &items)?)),
        };
        if !needed.iter().eq(&wanted) {
            return Ok(None);
        }
        let at = first_table.unwrap_or_default();
        items.splice(at..at, members.iter().copied());
        let names = containers.cx.stock.lock().method_names.in_order(&wanted);
        Ok(Some(if names.is_empty() {
            items
        } else {
            on_each(items, move |_, item| renamed(item, &names)).collect()
        }))
    }
}
