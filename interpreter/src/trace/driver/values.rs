//! The driver's functions that read and write a value of each type, as `wire` describes.

use passmill_framework::{Name, fresh};
use passmill_ir::loops::*;
use passmill_ir::{BinOp, type_of};

use super::pools::{in_index, index_of, pool, pooled_in};
use super::{Driver, named};
use passmill_ir::build::{assemble, parts, provided};

impl Driver<'_> {
    /// Reads a number, and runs a statement that often.
    pub(super) fn repeat(&mut self, body: impl FnOnce(&mut Self) -> Stmt) -> Stmt {
        named("count", self.read(int_type()), |count| for_range(fresh("at"), int(0), count, body(self)))
    }

    pub(super) fn read_all(
        &mut self,
        types: Vec<Type>,
        then: impl FnOnce(&mut Self, Vec<Expr>) -> Stmt,
    ) -> Stmt {
        let names: Vec<(Name, Type)> = types.into_iter().map(|ty| (fresh("value"), ty)).collect();
        let body = then(self, names.iter().map(|(name, ty)| var(*name, *ty)).collect());
        names.into_iter().rfold(body, |body, (name, ty)| bind(name, self.read(ty), body))
    }

    /// A call that reads a value.
    pub(super) fn read(&mut self, ty: Type) -> Expr {
        if ty == long_type() {
            return read_long();
        }
        let give = |value| return_(Some(value));
        let pools = pooled_in(ty).into_iter().map(pool).map(|pool| (pool, pool)).collect();
        self.helper(("read", zero(ty)), pools, Some(ty), |this| match ty.view() {
            IntType | DoubleType => named("number", read_long(), |number| give(convert(number, ty))),
            _ if let Some(defaults) = parts(zero(ty)) => this
                .read_all(defaults.into_iter().map(type_of).collect(), |_, parts| {
                    give(assemble(zero(ty), parts))
                }),
            CollectionType(_, element) => {
                let all = fresh("all");
                let each =
                    this.repeat(|this| named("one", this.read(element), |one| insert(var(all, ty), one)));
                declare(all, zero(ty), block([each, give(var(all, ty))]))
            }
            scalar => named("number", this.read(int_type()), |number| match scalar {
                BoolType => give(binary(BinOp::Ne, number, int(0))),
                FloatType => give(convert(number, ty)),
                EnumType(cases) => {
                    let choose =
                        |(case, at)| provided(binary(BinOp::Eq, number, int(at)), give(enum_case(case, ty)));
                    block(cases.iter().zip(0..).skip(1).map(choose).chain([give(zero(ty))]))
                }
                _ => give(element(pool(ty), number)),
            }),
        })
    }

    pub(super) fn write(&mut self, value: Expr) -> Stmt {
        let ty = type_of(value);
        let (given, end_mark) = (var(Name::numbered("given", 1), ty), self.plan.end_mark);
        let handles = pooled_in(ty).into_iter().filter(|pooled| *pooled != string_type());
        let tables = handles.clone().map(pool).chain(handles.map(index_of));
        let arguments = [(given, value)].into_iter().chain(tables.map(|table| (table, table))).collect();
        perform(self.helper(("write", zero(ty)), arguments, None, |this| match ty.view() {
            IntType | LongType => block([print(given), print(str("\n".into()))]),
            StringType => block([print(given), print(str(end_mark))]),
            BoolType => this.write(cond(given, int(1), int(0))),
            FloatType | EnumType(_) => this.write(convert(given, int_type())),
            DoubleType => this.write(convert(given, long_type())),
            HandleType(_) => in_index(given, |entry| this.write(binary(BinOp::Sub, entry, int(1)))),
            CollectionType(_, element) => this.write_each(element, |name, body| for_each(name, given, body)),
            _ => block(parts(given).into_iter().flatten().map(|part| this.write(part))),
        }))
    }

    pub(super) fn write_each(&mut self, element: Type, each: impl FnOnce(Name, Stmt) -> Stmt) -> Stmt {
        let name = fresh("one");
        let body = block([self.write(int(1)), self.write(var(name, element))]);
        block([each(name, body), self.write(int(0))])
    }
}
