//! Gives a List a relation of its elements and their places, where views cannot follow the List itself: an op
//! writes it by position, or a method adds up or searches a slice of it. The List stays, for all other reads.
//!
//! `sum xs[a:b]` becomes `sum [p.1 | p <- placed, p.0 >= first + a, p.0 < first + b]`.

use itertools::Itertools;
use passmill_framework::{List, canonical, cases, collect, exists, fresh, pass, rewrite, uses};
use passmill_ir::build::{Operand, binding, provided, whole_of};
use passmill_ir::viewed::{self, *};
use passmill_ir::{Access, BinOp, End, Kind, element_type, type_of};

use super::expose_writes::as_replacement;
use super::normalize::normalized;
use super::number_lists::{can_number, declarations, promises_constant_time};
use super::places::companion;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::write_summary::WriteSummary;

pass! {
    /// Keeps the elements of a List in a relation too, if it is written by position or read by slices.
    pub fn mirror_lists: viewed, with chosen = worth_mirroring, optional {
        before State(name, ty) if let Some(mirror) = chosen.iter().find(|it| it.list == state_var(name, ty)) => {
            fired("mirror-list");
            [vec![this], declarations(&[mirror.placed, mirror.first])].concat()
        }
        before Item(_) => chosen.iter().fold(this, |item, mirror| mirror.applied_to(item)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Mirror {
    list: Expr,
    /// Whether an op writes an element in place.
    is_edited: bool,
    /// Pairs of a place and an element.
    placed: Expr,
    /// The place of the first element. The others follow it with no gaps.
    first: Expr,
}

fn worth_mirroring(program: List<Item>) -> Vec<Mirror> {
    let lists = collect!(program, viewed { stop State(name, ty @ CollectionType(Kind::List, _)) => (name, ty), stop Item(_) });
    if lists.is_empty() {
        return Vec::new();
    }
    let summary = WriteSummary::of(program);
    let sources = collect!(program, viewed { Sum(_) | Exists(_) | Best(..) => folded_source(this) });
    let shuffled = collect!(program, viewed { Delete(..) | Assign(..) | Bind(..) => shuffled_list(this) });
    let mirrors = lists.into_iter().map(|(name, ty)| {
        let (list, row) = (state_var(name, ty), tuple_type([long_type(), element_type(ty)]));
        let placed = state_var(companion(name, "placed"), collection_type(Kind::Set, row));
        let first = state_var(companion(name, "first_place"), long_type());
        Mirror { list, is_edited: !summary.is_relation(list), placed, first }
    });
    let is_useful = |mirror: &Mirror| {
        let list = mirror.list;
        sources.iter().flatten().any(|source| mirror.slice_for(*source).is_some())
            // Each write copies its element.
            && !exists!(element_type(type_of(list)), viewed { CollectionType(..) => true })
            && !shuffled.contains(&Some(list))
            && can_number(list)
            && !promises_constant_time(program, list)
    };
    mirrors.filter(is_useful).collect()
}

/// What a sum, a search or a best row runs over.
fn folded_source(read: Expr) -> Option<Expr> {
    cases!(read, viewed {
        Sum(_) if !is_integer(type_of(read)) => None,
        Sum(For(name, source, rest)) | Exists(For(name, source, rest)) | Best(_, For(name, source, rest))
            if uses(rest, name) > 0 && !has_extern(read) => Some(source),
        _ => None,
    })
}

/// The List that a statement removes from by value, or makes anew from itself. Each element would then move in every view.
fn shuffled_list(stmt: Stmt) -> Option<Expr> {
    let (list, new) = match stmt.view() {
        Delete(list, _) => return Some(list),
        Assign(list, new) => (list, new),
        _ => as_replacement(stmt)?,
    };
    exists!(new, viewed { StateVar(..) => this == list }).then_some(list)
}

/// Whether a slice is never longer than some constant.
fn is_short(list: Expr, from: Option<Expr>, to: Option<Expr>) -> bool {
    match to {
        Some(to) => cases!(make_tuple([from.unwrap_or(int(0)), to]), viewed {
            MakeTuple([_, Int(_)]) | MakeTuple([from, Binary(BinOp::Add, from, Int(_))]) => true,
            MakeTuple([Binary(BinOp::Sub, end, Int(_)), to]) => canonical(end) == canonical(to),
            _ => false,
        }),
        None => cases!(from.unwrap_or(int(0)), viewed {
            Binary(BinOp::Sub, Sum(For(_, counted, One(Int(1)))), Int(_)) => counted == list,
            _ => false,
        }),
    }
}

impl Mirror {
    fn applied_to(self, item: Item) -> Item {
        let is_constructor = matches!(item.view(), Op(_, _, Access::Constructor, ..));
        let changed = rewrite!(item, viewed {
            Expr(read) => self.redirected(read),
            Stmt(write) => self.followed(write, is_constructor),
        });
        if changed == item { item } else { normalized(changed) }
    }

    /// The bounds of a source, if the relation should serve it.
    fn slice_for(self, source: Expr) -> Option<[Option<Expr>; 2]> {
        cases!(source, viewed {
            Slice(list, from, to) if list == self.list => (!is_short(list, from, to)).then_some([from, to]),
            _ => (source == self.list && self.is_edited).then_some([None; 2]),
        })
    }

    fn redirected(self, read: Expr) -> Option<Expr> {
        let elements = self.elements(self.slice_for(folded_source(read)?)?);
        Some(rewrite!(read, viewed { before For(name, _, rest) => for_(name, elements, rest) }))
    }

    fn elements(self, [from, to]: [Option<Expr>; 2]) -> Expr {
        let (name, row) = variable("placed", element_type(type_of(self.placed)));
        let bounds = [(BinOp::Ge, from), (BinOp::Lt, to)].into_iter();
        let bounds = bounds.filter_map(|(op, at)| Some(get_part(row, 0).op(op, self.place(at?))));
        sorted_rows(
            End::Least,
            for_(
                name,
                self.placed,
                when(all_of(bounds), one(make_tuple([0, 1].map(|at| get_part(row, at))))),
            ),
        )
    }

    fn place(self, position: Expr) -> Expr {
        self.first.op(BinOp::Add, widen(position))
    }

    /// Adds the pair for a position to the relation, or removes it.
    fn change(self, write: fn(Expr, Expr) -> Stmt, position: Expr, element: Expr) -> Stmt {
        let pair = make_tuple([self.place(position), element]);
        binding(fresh("placed"), pair, |pair| write(self.placed, pair))
    }

    fn shift(self, by: i64) -> Stmt {
        assign(self.first, self.first.op(BinOp::Add, long(by)))
    }

    /// A write to the List, with the same to the relation. That comes after all that the write reads.
    fn followed(self, write: Stmt, is_constructor: bool) -> Option<Stmt> {
        let list = self.list;
        let at = |write, position| self.change(write, position, index(list, position));
        let if_any = |stmts: &[Stmt]| provided(exists(ones(rows_of(list))), block(stmts.to_vec()));
        let each = |source: Expr, step: &dyn Fn(Expr) -> [Stmt; 2]| {
            let (name, element) = variable("element", element_type(type_of(list)));
            for_each(name, source, block(step(element)))
        };
        Some(cases!(write, viewed {
            Insert(own, _) if own == list => block([write, at(insert, last_index(list))]),
            InsertFront(own, _) if own == list => block([write, self.shift(-1), at(insert, int(0))]),
            DeleteBack(own) if own == list => if_any(&[at(delete, last_index(list)), write]),
            DeleteFront(own) if own == list => if_any(&[at(delete, int(0)), self.shift(1), write]),
            Assign(own, value) if own == list => binding(fresh("elements"), value, |value| {
                let leave = each(list, &|element| [self.change(delete, int(0), element), self.shift(1)]);
                let enter = each(reversed(list), &|element| [self.shift(-1), self.change(insert, int(0), element)]);
                block((!is_constructor).then_some(leave).into_iter().chain([assign(list, value), enter]))
            }),
            Assign(lvalue, value) => {
                let mut wholes = std::iter::successors(Some(lvalue), |part| whole_of(*part)).tuple_windows();
                let (element, _) = wholes.find(|(_, whole)| *whole == list)?;
                let Index(_, position) = element.view() else { return None };
                binding(fresh("value"), value, |value| binding(fresh("position"), position, |position| {
                    let write = assign(replace(lvalue, &[(element, index(list, position))]), value);
                    let is_inside = all_of([position.op(BinOp::Ge, int(0)), position.op(BinOp::Lt, length(list))]);
                    provided(is_inside, block([at(delete, position), write, at(insert, position)]))
                }))
            }
            _ => return None,
        }))
    }
}
