//! What the items declare, and the forms that refer to it.

use crate::any::*;
use crate::{BinOp, ColumnKind, Distribution, Kind, column_name, number_type, op_result, row_type, type_of};
use itertools::Itertools;
use passmill_framework::{List, Name};
use rustc_hash::FxHashMap;

use super::checks::{Verdict, ensure, has_type, have_types, same};

#[derive(Default)]
pub(super) struct Declarations {
    state: FxHashMap<Name, Type>,
    /// Of each container's field, the container's type and its own.
    fields: FxHashMap<Name, (Type, Type)>,
    vals: FxHashMap<Name, Type>,
    tables: FxHashMap<Name, (List<Type>, List<Column>)>,
    callees: FxHashMap<Name, Item>,
    ops: FxHashMap<Name, Item>,
}

fn find<T: Copy>(declared: &FxHashMap<Name, T>, name: Name) -> Verdict<T> {
    declared.get(&name).copied().ok_or_else(|| format!("`{name}` is not declared"))
}

impl Declarations {
    pub fn of(items: List<Item>) -> Verdict<Declarations> {
        let mut all = Declarations::default();
        for item in items {
            let (name, is_new) = match item.view() {
                State(name, ty) => (name, all.state.insert(name, ty).is_none()),
                ContainerField(name, container, _, ty) => {
                    (name, all.fields.insert(name, (container_type(container), ty)).is_none())
                }
                HandleDef(name, val) => (name, all.vals.insert(name, val).is_none()),
                Table(name, _, keys, _, columns) => {
                    (name, all.tables.insert(name, (keys, columns)).is_none())
                }
                Query(name, ..) | Function(name, ..) | Extern(name, ..) => {
                    (name, all.callees.insert(name, item).is_none())
                }
                Op(name, ..) => (name, all.ops.insert(name, item).is_none()),
                _ => continue,
            };
            ensure(is_new, &format!("`{name}` is declared twice"))?;
        }
        Ok(all)
    }

    pub fn state(&self, name: Name) -> Verdict<Type> {
        find(&self.state, name)
    }

    pub fn field(&self, container: Expr, name: Name) -> Verdict<Type> {
        let (owner, ty) = find(&self.fields, name)?;
        has_type(container, owner).map(|()| ty)
    }

    pub fn val(&self, handle: Type) -> Verdict<Type> {
        let HandleType(name) = handle.view() else { return Err("a handle was expected".into()) };
        find(&self.vals, name)
    }

    /// Checks a call's arguments, and that the callee gives this.
    pub fn call(&self, name: Name, arguments: List<Expr>, wanted: Output) -> Verdict {
        let (parameters, output) = match find(&self.callees, name)?.view() {
            Query(_, _, _, parameters, _, body) => (parameters, returns(type_of(body))),
            Extern(_, parameters, ty, _) => (parameters, returns(ty)),
            Function(.., parameters, output, _) if output == no_output() => {
                (parameters, returns(tuple_type([])))
            }
            Function(.., parameters, output, _) => (parameters, output),
            _ => unreachable!("only what can be called is kept"),
        };
        have_types(arguments, parameters.iter().map(Param::view).map(|Param(_, ty)| ty))?;
        if output == wanted { Ok(()) } else { Err(format!("the callee's output is {output:?}")) }
    }

    pub fn call_op(&self, name: Name, arguments: List<Expr>, result: Type) -> Verdict {
        let Op(.., parameters, _, body) = find(&self.ops, name)?.view() else {
            unreachable!("only ops are kept")
        };
        have_types(arguments, parameters.iter().map(Param::view).map(|Param(_, ty)| ty))?;
        same(result, op_result(body).unwrap_or(tuple_type([])))
    }

    fn column(&self, table: Name, column: Name, key: List<Expr>) -> Verdict<ColumnView> {
        let (key_types, columns) = find(&self.tables, table)?;
        let found = columns.iter().find(|own| column_name(*own) == column).map(Column::view);
        match found.ok_or_else(|| format!("`{table}` has no column `{column}`"))? {
            Ranked(_, order, member) if key.len() > key_types.len() => {
                have_types(key, key_types.iter().chain([order]).collect::<List<_>>().iter())?;
                Ok(Group(column, member, Distribution::MostlyUnique))
            }
            Total(..) if key.is_empty() && !key_types.is_empty() => {
                let whole = key_types.iter().exactly_one().unwrap_or_else(|_| tuple_type(key_types));
                Ok(Group(column, whole, Distribution::Distinct))
            }
            found => have_types(key, key_types.iter()).map(|()| found),
        }
    }

    pub fn read(&self, read: Expr, cell: Cell) -> Verdict {
        let column = match cell.view() {
            Cell(table, column, key) => match self.column(table, column, key)? {
                Ranked(name, order, _) => Ordered(name, order, int_type()),
                column => column,
            },
            Defined(view, key) => column_for(view, key)?,
        };
        let bounds = |bounds: [Bound; 2], order| {
            bounds.into_iter().try_for_each(|bound| match bound.view() {
                Unbounded => Ok(()),
                Inclusive(limit) | Exclusive(limit) => has_type(limit, order),
                Sifted(..) => Err("only a walk sifts, by its lower bound".into()),
            })
        };
        let second = |order: Type| match order.view() {
            TupleType(parts) if let [_, second] = parts.to_vec()[..] => Ok(second),
            _ => Err("the orders must be pairs"),
        };
        let held = match (read.view(), column) {
            (Lookup(..), Total(_, ty)) => number_type(ty),
            (Lookup(..), Flag(_)) => int_type(),
            (Members(..), Group(_, member, _)) => collection_type(Kind::Bag, member),
            (Contains(_, member), Group(_, ty, _)) => has_type(member, ty).map(|()| bool_type())?,
            (Between(_, lower, upper, _), Ordered(_, order, ty)) => {
                bounds([lower, upper], order).map(|()| number_type(ty))?
            }
            (Walk(_, mut lower, upper, ..), Ordered(_, order, ty)) => {
                if let Sifted(bound, BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge, limit) = lower.view() {
                    has_type(limit, second(order)?)?;
                    lower = bound;
                }
                bounds([lower, upper], order).and(same(ty, int_type()))?;
                collection_type(Kind::List, tuple_type([order, ty]))
            }
            (Only(..), Group(_, member, crate::Distribution::Sole)) => member,
            (Extreme(..), Ordered(_, order, _)) => order,
            (Peak(_, lower, upper, ..), Ordered(_, order, ty)) => {
                bounds([lower, upper], order).and(same(ty, int_type()))?;
                second(order)?
            }
            (Nth(_, position, _), Ordered(_, order, ty)) if matches!(ty.view(), IntType | LongType) => {
                has_type(position, ty).map(|()| order)?
            }
            _ => return Err("the column cannot be read in this way".into()),
        };
        has_type(read, held)
    }

    pub fn change(&self, table: Name, key: List<Expr>, change: Change) -> Verdict {
        let column = match change.view() {
            OnlyIf(test, change) => return has_type(test, bool_type()).and(self.change(table, key, change)),
            Adjust(column, ..) | Enter(column, _) | Leave(column, _) | Shift(column, ..) => column,
        };
        match (change.view(), self.column(table, column, key)?) {
            (Adjust(.., amount), Total(_, ty)) => has_type(amount, number_type(ty)),
            (Adjust(.., amount), Flag(_)) => has_type(amount, int_type()),
            (Enter(_, member) | Leave(_, member), Group(_, ty, _)) => has_type(member, ty),
            (Shift(_, at, _, amount), Ordered(_, order, ty) | Ranked(_, order, ty)) => {
                has_type(at, order).and(has_type(amount, number_type(ty)))
            }
            _ => Err("the column cannot be changed in this way".into()),
        }
    }
}

/// The column that would hold a view, if it can be read at that key.
fn column_for(view: View, key: List<Expr>) -> Result<ColumnView, String> {
    let (View(column_kind, rows), name) = (view.view(), Name::new("view"));
    let TupleType(parts) = row_type(rows).view() else {
        return Err("a view's rows must be tuples".into());
    };
    key.iter().zip(parts).try_for_each(|(value, ty)| has_type(value, ty))?;
    match (column_kind, &parts.iter().skip(key.len()).collect::<Vec<_>>()[..]) {
        (ColumnKind::Total, &[amount]) => Ok(Total(name, amount)),
        (ColumnKind::Group, &[member]) => Ok(Group(name, member, Distribution::Unknown)),
        (ColumnKind::Ordered, &[order, amount]) => Ok(Ordered(name, order, amount)),
        _ => Err("the view has another number of keys".into()),
    }
}
