//! Takes tables, with their reads and updates. Leaves a container type for each configuration of a table, and a state
//! variable of that type for each table.
//!
//! ```text
//! table degree[Int] { total n }   degree[node].n += 1   =>   container TotalsByInt { .. }   state degree   degree.add(node)
//! ```

use std::rc::Rc;

use indexmap::IndexMap;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Pass, exists};
use passmill_ir::Capabilities;
use passmill_ir::build::{lowered, with_body};
use passmill_ir::loops::{self, *};
use passmill_ir::lowering::tableless;
use rustc_hash::FxHashMap;

use crate::library::Library;
use crate::specialize::Specializer;
use crate::tables::{self, Contents, Layout, Operations, Plan, plans};
use crate::template::Outcome;

pub fn instantiate_containers(target: Capabilities, library: Library) -> Pass<Item, tableless::Item> {
    let description = "Chooses the container of each table, and has each read and update call it.";
    Pass::whole_program("instantiate-containers", description, move |program: List<Item>| {
        let Some(first_table) = program.iter().position(|item| matches!(item.view(), Table(..))) else {
            return without_tables(program);
        };
        let (cx, plans) = (Specializer::new(library.catalog()?, target, program), plans(program, target));
        let operations = operations(&cx, &plans)?;
        let (mut items, mut users) = (Vec::new(), Vec::new());
        for item in program {
            let _origin = Origin::of(item).enter();
            match item.view() {
                Table(name, comment, ..) => {
                    let variable = operations
                        .tables
                        .get(&name)
                        .map_or_else(|| operations.numbers[&name], |table| table.receiver);
                    items.extend([remark(name, comment), state(name, passmill_ir::type_of(variable))]);
                }
                Function(.., body) if exists!(body, loops { Cell(..) => true, Update(..) => true }) => {
                    users.push(with_body(item, cx.in_function(Some(body), || operations.lower(body))?));
                    items.extend(users.last());
                }
                _ => items.push(item),
            }
        }
        let containers = cx.items_for(users, &items)?;
        items.splice(first_table..first_table, containers);
        without_tables(items)
    })
}

fn without_tables(items: impl IntoIterator<Item = Item>) -> Outcome<Vec<tableless::Item>> {
    items.into_iter().map(|item| lowered(item, item).map_err(|error| vec![error])).collect()
}

fn operations<'a>(cx: &'a Specializer, plans: &'a [Plan]) -> Outcome<Operations<'a>> {
    let (mut numbers, mut sharers) = (FxHashMap::default(), IndexMap::<_, Vec<&Plan>>::new());
    for plan in plans {
        match (plan.configuration.key, &plan.configuration.columns[..]) {
            (None, &[Contents::Total(ty)]) if ty == passmill_ir::number_type(ty) => {
                _ = numbers.insert(plan.name, state_var(plan.name, ty))
            }
            _ => sharers.entry(&plan.configuration).or_default().push(plan),
        }
    }
    let mut tables = FxHashMap::default();
    for plans in sharers.into_values() {
        let layout = Rc::new(Layout::new(cx, &plans)?);
        for plan in plans {
            let receiver = state_var(plan.name, layout.ty);
            tables.insert(plan.name, tables::Table { cx, plan, layout: Rc::clone(&layout), receiver });
        }
    }
    Ok(Operations { tables, numbers })
}
