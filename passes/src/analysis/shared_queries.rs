//! Chooses the calls that stay calls. A large query that only gives a part of another's answer would gain
//! nothing from being written out there, since no index can be made of that part.
//!
//! ```text
//! query sees(a, b) ...large...                 query both(a, b) (sees(a, b), sees(b, a))
//! private query "compute sees"(a, b) ...large...  query both(a, b) ("compute sees"(a, b), "compute sees"(b, a))
//! ```

use std::cell::RefCell;

use indexmap::IndexSet;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Map, Name, collect, exists, fold, remembered};
use passmill_ir::desugaring::spanless::{self, *};
use passmill_ir::{Access, type_of};
use rustc_hash::FxHashMap;

/// The most expressions that a query may have, with its callees, and still be written out.
const SMALL: usize = 50;
/// No name of the spec has a space.
const PREFIX: &str = "compute ";

/// A method's name, or that of the query whose body it holds.
pub fn as_written(method: Name) -> &'static str {
    method.as_str().trim_start_matches(PREFIX)
}

fn body_name(query: Name) -> Name {
    Name::numbered(&format!("{PREFIX}{}", query.as_str()), 1)
}

/// The program without its private queries, and with one for each body that is shared.
pub fn methods_and_bodies(program: List<Item>, queries: &Map<Name, Item>) -> Vec<Item> {
    let chooser = Chooser { queries, sizes: RefCell::default(), shared: RefCell::default() };
    let kept = program.iter().filter(|item| !matches!(item.view(), Query(_, _, Access::Private, ..)));
    let mut items: Vec<Item> = kept.map(|item| chooser.item(item)).collect();
    let mut bodies = Vec::new();
    while let Some(name) = chooser.shared_at(bodies.len()) {
        let Query(_, doc, _, params, _, body) = chooser.item(queries[&name]).view() else { break };
        let _origin = Origin::of(queries[&name]).enter();
        bodies.push(query(body_name(name), doc, Access::Private, params, [], body));
    }
    for item in &mut items {
        if let Query(name, doc, access, params, assumptions, body) = item.view()
            && chooser.shared.borrow().contains(&name)
        {
            let arguments = params.iter().map(Param::view).map(|Param(name, ty)| var(name, ty));
            let body = Origin::of(body).give_to(call(body_name(name), arguments, type_of(body)));
            *item = query(name, doc, access, params, assumptions, body);
        }
    }
    [items, bodies].concat()
}

struct Chooser<'a> {
    queries: &'a Map<Name, Item>,
    sizes: RefCell<FxHashMap<Name, usize>>,
    shared: RefCell<IndexSet<Name>>,
}

impl Chooser<'_> {
    fn shared_at(&self, position: usize) -> Option<Name> {
        self.shared.borrow().get_index(position).copied()
    }

    fn item(&self, item: Item) -> Item {
        let Query(name, doc, access, params, assumptions, body) = item.view() else { return item };
        if !exists!(body, spanless { Call(..) => true }) {
            return item;
        }
        let body = if let Collect(kind, rows) = body.view() {
            collect(kind, self.rows(rows))
        } else {
            self.part(body)
        };
        query(name, doc, access, params, assumptions, body)
    }

    fn rows(&self, rows: Rows) -> Rows {
        match rows.view() {
            For(name, source, rest) => for_(name, source, self.rows(rest)),
            When(test, rest) => when(test, self.rows(rest)),
            One(row) => one(self.part(row)),
            _ => rows,
        }
    }

    fn part(&self, answer: Expr) -> Expr {
        match answer.view() {
            Call(name, arguments, ty) if self.is_worth_sharing(name) => {
                self.shared.borrow_mut().insert(name);
                call(body_name(name), arguments, ty)
            }
            MakeTuple(parts) => make_tuple(parts.iter().map(|part| self.part(part))),
            MakeRecord(fields) => make_record(
                fields
                    .iter()
                    .map(FieldValue::view)
                    .map(|FieldValue(name, value)| field_value(name, self.part(value))),
            ),
            Not(a) => not(self.part(a)),
            Binary(op, a, b) => binary(op, self.part(a), self.part(b)),
            Cond(test, yes, no) => cond(self.part(test), self.part(yes), self.part(no)),
            Let(name, value, body) => let_(name, value, self.part(body)),
            _ => answer,
        }
    }

    /// A collection that is passed or given would have to be built.
    fn is_worth_sharing(&self, name: Name) -> bool {
        let Query(.., params, _, body) = self.queries[&name].view() else { return false };
        let types: List<Type> =
            params.iter().map(Param::view).map(|Param(_, ty)| ty).chain([type_of(body)]).collect();
        !exists!(types, spanless { CollectionType(..) | MapType(..) => true }) && self.size(name) > SMALL
    }

    fn size(&self, name: Name) -> usize {
        if let Some(known) = self.sizes.borrow().get(&name) {
            return *known;
        }
        let Query(.., body) = self.queries[&name].view() else { return 0 };
        let (own, callees) = &*remembered(body, |body| {
            let count = fold!(body, 0, |count: &mut usize, ()| *count += 1, spanless { Expr(_) => () });
            (count, collect!(body, spanless { Call(name, ..) => name }))
        });
        let size = callees.iter().fold(*own, |size, callee| size.saturating_add(self.size(*callee)));
        self.sizes.borrow_mut().insert(name, size);
        size
    }
}
