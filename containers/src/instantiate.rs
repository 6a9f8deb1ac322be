//! Takes tables, with their reads and updates. Leaves a container type for each
//! configuration of a table, and a state variable of that type for each table.
//!
//! ```text
//! Table(degree, [Int], [Total(n)])   =>  Container(Degree), Function(find), .., State(degree)
//! Lookup(Cell(degree, n, [node]))    =>  total_at(degree, find(degree, node))
//! ```

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, Pass, collect, remembered, rewrite};
use passmill_ir::Capabilities;
use passmill_ir::build::lowered;
use passmill_ir::loops::{self, *};
use passmill_ir::lowering::tableless;

use super::layout::Layout;
use super::operations::Operations;
use super::usage::survey;

pub fn instantiate_containers(target: Capabilities) -> Pass<Item, tableless::Item> {
    let description = "Chooses the containers of each table, and writes them as fields and functions.";
    Pass::jobs(
        "instantiate-containers",
        description,
        with_their_tables,
        move |item: Item, tables: List<Item>| {
            let is_within = matches!(item.view(), Table(..));
            let layouts = tables
                .iter()
                .tuples()
                .map(|(table, uses, model)| layout_of([table, uses, model], is_within, target));
            let operations = Operations(layouts.map(|layout| (layout.name, layout)).collect());
            let items = match item.view() {
                Table(name, ..) => {
                    let own = &operations.0[&name];
                    let mut items =
                        if tables.get(2) == Some(item) { containers(own, &operations) } else { Vec::new() };
                    let sharers: Origin = tables.iter().step_by(3).map(Origin::of).collect();
                    items.iter_mut().for_each(|item| *item = sharers.give_to(*item));
                    items.extend([remark(name, own.comment), state(name, container_type(own.container))]);
                    items
                }
                Function(name, doc, access, effect, params, output, body) => {
                    vec![function(name, doc, access, effect, params, output, operations.lower(body))]
                }
                _ => vec![item],
            };
            items
                .into_iter()
                .map(|made| lowered(item, made).map_err(|error| vec![error]))
                .collect::<Result<Vec<_>, _>>()
        },
    )
}

/// Every function that uses a table needs its layout.
fn layout_of(survey: [Item; 3], is_within: bool, target: Capabilities) -> Rc<Layout> {
    let layouts = remembered((survey, is_within), |_| RefCell::<Vec<(Capabilities, Rc<Layout>)>>::default());
    let known = layouts.borrow().iter().find(|(own, _)| *own == target).map(|(_, layout)| Rc::clone(layout));
    known.unwrap_or_else(|| {
        let layout = Rc::new(Layout::new(survey, is_within, target));
        layouts.borrow_mut().push((target, Rc::clone(&layout)));
        layout
    })
}

/// Each item, with the survey of the tables that it names.
fn with_their_tables(program: List<Item>) -> Vec<(Item, List<Item>)> {
    let surveys = survey(program);
    let job = |item: Item| {
        if let Table(name, ..) = item.view() {
            let sharers = surveys.values().filter(|[table, _, model]| *model == item && *table != item);
            return (item, surveys[&name].into_iter().chain(sharers.flatten().copied()).collect());
        }
        let named = remembered(item, |item| {
            let all = collect!(item, loops { Cell(name, ..) => name, Update(name, ..) => name });
            all.into_iter().unique().collect_vec()
        });
        (item, named.iter().flat_map(|name| surveys[name]).collect())
    };
    program.iter().map(job).collect()
}

/// The fields and functions that the program's uses of a table lead to.
fn containers(layout: &Layout, operations: &Operations) -> Vec<Item> {
    let columns =
        layout.columns.values().flat_map(|column| [Some(&*column.instance), column.inner.as_deref()]);
    let instances: Vec<_> = [&layout.table].into_iter().chain(columns.flatten()).collect();
    // A bare table's read may be written otherwise where there is an update too.
    let examples = operations.0.values().flat_map(|layout| {
        let reads = || rewrite!(layout.examples, loops { before Update(..) => block([]) });
        [layout.examples].into_iter().chain(layout.bare.then(reads))
    });
    let mut wanted: IndexSet<Name> =
        examples.flat_map(|example| references(operations.lower(example))).collect();
    let mut made = Vec::new();
    let mut done = 0;
    while let Some(&name) = wanted.get_index(done) {
        done += 1;
        let found =
            instances.iter().enumerate().find_map(|(owner, instance)| Some((owner, instance.item(name)?)));
        let Some((owner, (position, item))) = found else { continue };
        if let Function(.., body) = item.view() {
            wanted.extend(references(body));
        }
        made.push(((matches!(item.view(), Function(..)), owner, position), item));
    }
    made.sort_by_key(|(order, _)| *order);
    let heading = container(layout.container, "".into());
    [heading]
        .into_iter()
        .chain(layout.declarations.iter().copied())
        .chain(made.into_iter().map(|(_, item)| item))
        .collect()
}

fn references(body: Stmt) -> Vec<Name> {
    collect!(body, loops { Invoke(name, ..) | FieldOf(_, name, _) => name })
}
