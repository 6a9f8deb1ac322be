//! The forms that read and change the cells of tables.

use std::borrow::Cow;
use std::ops::Bound as Limit;

use passmill_framework::{List, Name};
use passmill_ir::any::{self, *};
use passmill_ir::{BinOp, ColumnKind, End, Kind, Sign, column_name, exact_type_of, row_type};

use super::scope::{Code, Scope, Values, code, declared};
use super::statement::Flow;
use super::table::{self, Content, Number, Range};
use super::{Machine, Outcome, Value};

/// Finds a cell in its table, or works it out from a view's definition.
type Source = Box<dyn for<'m> Fn(&'m mut Machine) -> Outcome<Cow<'m, Content>>>;

/// Changes the cells of a key.
type Changer = Box<dyn Fn(&mut Machine, &Values) -> Outcome<()>>;

impl Scope<'_> {
    /// The number in a total, or the members of a group.
    pub(super) fn content(&mut self, cell: Cell) -> Code {
        let source = self.source(cell);
        code(move |m| Ok(source(m)?.value()))
    }

    /// In a `Ranked`, the key is followed by an order.
    pub(super) fn members(&mut self, cell: Cell) -> Code {
        if let any::Cell(table, name, key) = cell.view()
            && let (at, column) = self.column(table, name)
            && let Some(Ranked(..)) = self.program.tables[at].get(column).map(Column::view)
            && let [key @ .., order] = &key.to_vec()[..]
        {
            let (order, source) =
                (self.expression(*order), self.source(any::cell(table, name, key.to_vec())));
            return code(move |m| order(m).and_then(|order| Ok(source(m)?.as_ordered().members(&order))));
        }
        if let any::Cell(table, name, _) = cell.view()
            && let (at, column) = self.column(table, name)
            && let Some(Total(..)) = self.program.tables[at].get(column).map(Column::view)
        {
            return code(move |m| Ok(m.tables[at].keys(column)));
        }
        self.content(cell)
    }

    pub(super) fn ordered(
        &mut self,
        cell: Cell,
        bounds: [Bound; 2],
        read: impl Fn(&table::Ordered, Range) -> Value + 'static,
    ) -> Code {
        let ([lower, upper], source) = (bounds.map(|bound| self.bound(bound)), self.source(cell));
        code(move |m| {
            let range = [lower(m)?, upper(m)?];
            Ok(read(source(m)?.as_ordered(), range))
        })
    }

    /// A `Walk` of just the pairs whose second part is so related to a limit.
    pub(super) fn sifted(
        &mut self,
        cell: Cell,
        bounds: [Bound; 2],
        end: End,
        (op, limit): (BinOp, Expr),
    ) -> Code {
        let ([lower, upper], source) = (bounds.map(|bound| self.bound(bound)), self.source(cell));
        let limit = self.expression(limit);
        code(move |m| {
            let (range, limit) = ([lower(m)?, upper(m)?], limit(m)?);
            let passes = |order: &Value| op.holds(order.parts()[1].cmp(&limit)) == Some(true);
            Ok(source(m)?.as_ordered().pairs(range, end, passes))
        })
    }

    pub(super) fn nth(&mut self, cell: Cell, position: Expr, default: Value) -> Code {
        let (position, source) = (self.expression(position), self.source(cell));
        code(move |m| {
            let position = position(m)?;
            Ok(source(m)?.as_ordered().nth(&position).unwrap_or(&default).clone())
        })
    }

    fn source(&mut self, cell: Cell) -> Source {
        match cell.view() {
            any::Cell(table, column, key) => {
                let ((table, column), key) = (self.column(table, column), self.expressions(key));
                Box::new(move |m| key(m).map(|key| Cow::Borrowed(m.tables[table].cell(&key, column))))
            }
            Defined(view, key) => self.definition(view, key),
        }
    }

    fn definition(&mut self, view: View, key: List<Expr>) -> Source {
        let (View(column_kind, rows), width) = (view.view(), key.len());
        let amount = parts_of_row(view).iter().next_back();
        let zero = || Number::zero(amount.map_or(int_type(), exact_type_of));
        let blank = match column_kind {
            ColumnKind::Total => Content::Number(zero()),
            ColumnKind::Group => Content::group(),
            ColumnKind::Ordered => Content::ordered(zero()),
        };
        let (rows, key) = (self.expression(collect(Kind::Bag, rows)), self.expressions(key));
        Box::new(move |m| {
            let (key, mut content) = (key(m)?, blank.clone());
            for row in rows(m)?.elements().iter().filter(|row| row.parts()[..width] == key[..]) {
                content.change(Sign::Plus, &row.parts()[width..]);
            }
            Ok(Cow::Owned(content))
        })
    }

    /// The keys of a count, by its definition.
    pub(super) fn keys_of(&mut self, view: View) -> Code {
        let View(_, rows) = view.view();
        let (name, width) = (Name::new("row"), parts_of_row(view).len() as u32 - 1);
        let part = |at| get_part(var(name, row_type(rows)), at);
        let key = if width == 1 { part(0) } else { make_tuple((0..width).map(part)) };
        self.expression(distinct(Kind::Set, for_(name, collect(Kind::Bag, rows), one(key))))
    }

    pub(super) fn update(&mut self, table: Name, key: List<Expr>, changes: List<Change>) -> Code<Flow> {
        let key = self.expressions(key);
        let changes: Vec<Changer> = changes.iter().map(|change| self.change(table, change)).collect();
        code(move |m| {
            let key = key(m)?;
            changes.iter().try_for_each(|change| change(m, &key)).map(|()| Flow::Next)
        })
    }

    fn change(&mut self, table: Name, change: Change) -> Changer {
        let (column, sign, operands) = match change.view() {
            OnlyIf(test, change) => {
                let (test, change) = (self.expression(test), self.change(table, change));
                return Box::new(move |m, key| if test(m)?.is_true() { change(m, key) } else { Ok(()) });
            }
            Adjust(column, sign, amount) => (column, sign, vec![amount]),
            Enter(column, member) => (column, Sign::Plus, vec![member]),
            Leave(column, member) => (column, Sign::Minus, vec![member]),
            Shift(column, order, sign, amount) => (column, sign, vec![order, amount]),
        };
        let ((table, column), operands) = (self.column(table, column), self.expressions(operands));
        Box::new(move |m, key| {
            let operands = operands(m)?;
            m.tables[table].cell_mut(key, column).change(sign, &operands);
            Ok(())
        })
    }

    fn bound(&mut self, bound: Bound) -> Code<Limit<Value>> {
        let (limit, order): (fn(_) -> _, _) = match bound.view() {
            Unbounded => return code(|_| Ok(Limit::Unbounded)),
            Sifted(..) => panic!("ill-typed IR: only a walk sifts"),
            Inclusive(order) => (Limit::Included, self.expression(order)),
            Exclusive(order) => (Limit::Excluded, self.expression(order)),
        };
        code(move |m| order(m).map(limit))
    }

    /// The positions of a table and of its column.
    fn column(&self, table: Name, column: Name) -> (usize, usize) {
        let table = declared(self.program.tables.get_index_of(&table), table);
        (
            table,
            declared(self.program.tables[table].iter().position(|own| column_name(own) == column), column),
        )
    }
}

fn parts_of_row(view: View) -> List<Type> {
    let View(_, rows) = view.view();
    let TupleType(parts) = row_type(rows).view() else { panic!("ill-typed IR: {view:?}") };
    parts
}
