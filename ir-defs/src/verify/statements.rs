//! A statement, given that its children are well typed.

use crate::any::*;
use crate::{Cursor, Mutation, type_of};

use super::checks::{Verdict, elements, ensure, entries, has_type, same, sought};
use super::declarations::Declarations;

impl Declarations {
    pub(super) fn statement(&self, stmt: Stmt) -> Verdict {
        match stmt.view() {
            If(test, ..) | While(test, _) => has_type(test, bool_type()),
            ForEach(_, source, _) => elements(source).map(drop),
            ForRange(_, from, to, _) => has_type(from, int_type()).and(has_type(to, int_type())),
            Assign(lvalue, value) => has_type(value, type_of(lvalue)),
            Mutate(Mutation::Remove, xs, Some(x)) => has_type(x, sought(xs)?),
            Mutate(Mutation::AddAll | Mutation::RemoveAll, xs, Some(others)) => {
                same(elements(others)?, elements(xs)?)
            }
            Mutate(_, xs, Some(x)) | Insert(xs, x) | InsertFront(xs, x) | Delete(xs, x) => {
                has_type(x, elements(xs)?)
            }
            Mutate(_, xs, None) | DeleteFront(xs) | DeleteBack(xs) => elements(xs).map(drop),
            DictSet(dict, key, value) => {
                let (keys, values) = entries(dict)?;
                has_type(key, keys).and(has_type(value, values))
            }
            DictDelete(dict, key) => has_type(key, entries(dict)?.0),
            InsertAt(array, at, x) => has_type(at, int_type()).and(has_type(x, elements(array)?)),
            DeleteAt(array, at) => elements(array).and(has_type(at, int_type())),
            Update(table, key, changes) => {
                changes.iter().try_for_each(|change| self.change(table, key, change))
            }
            Receive(_, method, arguments, parameter, _) => {
                let Param(_, ty) = parameter.view();
                self.call(Cursor::named(method).map_or(method, |cursor| cursor.query), arguments, yields(ty))
            }
            Hold(handle) => self.val(type_of(handle)).map(drop),
            Print(value) => ensure(
                matches!(type_of(value).view(), IntType | LongType | StringType),
                "it cannot be printed",
            ),
            _ => Ok(()),
        }
    }
}
