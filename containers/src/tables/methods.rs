//! Each kind of read and update of a table, as a method of its container.

use std::rc::Rc;

use itertools::Itertools;
use passmill_framework::{List, Name};
use passmill_ir::loops::*;
use passmill_ir::{Access, BinOp, Distribution, Effect, Sign, direct_parts, given_parts, type_of};

use super::configuration::{Contents, Plan, encoded};
use super::layout::{Layout, is_weighted};
use super::needs::{Edit, can_empty};
use crate::specialize::{Code, Frame, Specializer, Stance, Visitor, is_unit, unit};
use crate::template::{Outcome, syntax};

/// A table, as its users see it or as its container's methods do.
#[derive(Clone)]
pub struct Table<'a> {
    pub cx: &'a Specializer,
    pub plan: &'a Plan,
    pub layout: Rc<Layout>,
    pub receiver: Expr,
}

type Named = (Name, Expr);

/// Who looks for the slot of an update.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    /// The method that makes it.
    Own,
    /// The caller, who has read that key. The method looks again only to make a slot.
    Given,
    /// The caller, and there is no method.
    WrittenOut,
}

/// A handle as one of the type that a container takes, or that its user does.
pub fn recast(value: Expr, to: Type) -> Expr {
    match (type_of(value), to.view(), direct_parts(value)) {
        (from, ..) if from == to => value,
        (_, TupleType(types), Some(parts)) => {
            make_tuple(parts.into_iter().zip(types).map(|(part, ty)| recast(part, ty)))
        }
        _ => convert(value, to),
    }
}

impl<'a> Table<'a> {
    pub fn position(&self, column: Name) -> usize {
        self.plan
            .columns
            .iter()
            .position(|own| *own == column)
            .expect("a table has the columns that are used")
    }

    pub fn contents(&self, column: Name) -> Contents {
        self.layout.configuration.columns[self.position(column)]
    }

    /// Whether the table tells all that there is to know of a key.
    pub fn is_bare(&self) -> bool {
        self.layout.columns.is_empty()
    }

    pub fn column(&self, column: Name) -> Frame<'a> {
        self.cx.frame(&self.layout.columns[self.position(column)], self.receiver, Effect::Writes)
    }

    /// A member, as its column takes it.
    pub fn stored(&self, column: Name, member: Expr) -> Expr {
        match self.contents(column) {
            Contents::Group(ty, ..) | Contents::Ordered { member: Some(ty), .. } => recast(member, ty),
            _ => member,
        }
    }

    /// Calls the `Table`. Where there is none, a key is its own slot.
    fn probe(&self, name: &str, arguments: &[Expr], stance: Stance) -> Outcome<Code> {
        let Some(table) = &self.layout.table else {
            return Ok(Code::Value(if let "find" | "claim" = name { arguments[0] } else { unit() }));
        };
        self.cx.frame(table, self.receiver, Effect::Writes).invoke(name, arguments, stance)
    }

    fn probed(&self, name: &str, arguments: &[Expr]) -> Outcome<Expr> {
        Ok(match self.probe(name, arguments, Stance::Alone)? {
            Code::Value(value) | Code::Action(value) => value,
            Code::Statement(_) => unit(),
        })
    }

    /// The key and its hash, as the `Table` takes them.
    fn key(&self, parts: List<Expr>) -> Outcome<Vec<Named>> {
        let key = self.layout.configuration.key.map_or_else(unit, |ty| {
            recast(encoded(parts, self.layout.configuration.is_listed, self.cx.target), ty)
        });
        Ok(vec![("key".into(), key), ("hash".into(), self.probed("hash_of", &[key])?)])
    }

    pub fn find(&self, key: List<Expr>) -> Outcome<Expr> {
        self.probed("find", &values(&self.key(key)?))
    }

    /// Calls the method whose body is given its parameters. It is made once for each text and `variant`.
    fn method(
        &self,
        (text, variant): (String, Vec<Expr>),
        effect: Effect,
        arguments: &[Named],
        body: impl FnOnce(&Table, &[Expr]) -> Outcome<(Stmt, Type)>,
    ) -> Outcome<Expr> {
        let (cx, layout, identity) =
            (self.cx, &self.layout, (Name::numbered(&text, self.layout.serial), variant));
        let known = layout.methods.borrow().get(&identity).copied();
        let (name, result) = match known {
            Some(known) => known,
            None => cx.in_function(None, || {
                let own = |&(hint, value): &Named| {
                    if is_unit(value) { value } else { var(cx.new_local(hint.as_str()), type_of(value)) }
                };
                let (receiver, variables) =
                    (var("self".into(), layout.ty), arguments.iter().map(own).collect_vec());
                let (body, result) = body(&Table { receiver, ..self.clone() }, &variables)?;
                let params =
                    [receiver].into_iter().chain(variables).filter_map(|variable| match variable.view() {
                        Var(name, ty) => Some(param(name, ty)),
                        _ => None,
                    });
                let name = cx.stock.lock().method_names.of(&identity);
                let output = if result == tuple_type([]) { no_output() } else { returns(result) };
                cx.add_method(
                    layout.ty,
                    name,
                    function(name, "".into(), Access::Private, effect, params, output, body),
                );
                layout.methods.borrow_mut().insert(identity.clone(), (name, result));
                Outcome::Ok((name, result))
            })?,
        };
        cx.methods_called.borrow_mut().push(name);
        Ok(invoke(
            name,
            [self.receiver].into_iter().chain(values(arguments).into_iter().filter(|value| !is_unit(*value))),
            result,
        ))
    }

    /// A loop over the keys of a listed table, each with its slot.
    pub fn each_key(&self, visit: Visitor) -> Outcome<Stmt> {
        let table = self.layout.table.as_ref().expect("a listed table has keys");
        self.cx.frame(table, self.receiver, Effect::Writes).each("keys", &[], visit)
    }

    pub fn key_count(&self) -> Outcome<Expr> {
        self.probed("key_count", &[])
    }

    /// The number of a `Total` in a slot that exists.
    pub fn total_at(&self, column: Name, slot: Expr) -> Outcome<Expr> {
        let frame = self.column(column);
        frame.value_of(frame.invoke("total", &[slot], Stance::Within)?)
    }

    /// Whether a bare table has a key.
    pub fn has(&self, key: List<Expr>) -> Outcome<Expr> {
        self.method(("contains".to_owned(), Vec::new()), Effect::Reads, &self.key(key)?, |own, key| {
            let (Code::Value(answer) | Code::Action(answer)) = own.probe("has", key, Stance::Forwarded)?
            else {
                return Ok((block([]), tuple_type([])));
            };
            Ok((return_(Some(answer)), bool_type()))
        })
    }

    /// Reads a column, by a method called `text`. Arguments with no name are known, and are not passed.
    pub fn read(&self, cell: Cell, (name, text): (&str, &str), arguments: &[(&str, Expr)]) -> Outcome<Expr> {
        let Cell(_, column, key) = cell.view();
        let (frame, label) = (self.column(column), &self.layout.labels[self.position(column)]);
        let routine = frame.routine(name)?;
        if self.layout.table.is_none() && routine.effect().is_some() {
            let all =
                [self.find(key)?].into_iter().chain(arguments.iter().map(|(_, value)| *value)).collect_vec();
            return frame.value_of(frame.invoke(name, &all, Stance::Within)?);
        }
        let text = match (label.as_str(), text) {
            (label, "total") if !label.is_empty() => label.to_owned(),
            _ => [label, text].into_iter().filter(|word| !word.is_empty()).join("_"),
        };
        let mut passed = self.key(key)?;
        passed.extend(
            arguments
                .iter()
                .map(|&(hint, value)| (hint.into(), if hint.is_empty() { unit() } else { value })),
        );
        self.method((text, vec![int(self.position(column) as i32)]), Effect::Reads, &passed, |own, passed| {
            let (frame, result) = (own.column(column), std::cell::Cell::new(tuple_type([])));
            let answer = |slot| {
                let rest = arguments
                    .iter()
                    .zip(&passed[2..])
                    .map(|(&(hint, known), &given)| if hint.is_empty() { known } else { given });
                let value = frame.value_of(frame.invoke(
                    name,
                    &[slot].into_iter().chain(rest).collect_vec(),
                    Stance::Forwarded,
                )?)?;
                result.set(type_of(value));
                Ok(return_(Some(value)))
            };
            let (slot, is_called) =
                (own.probed("find", &passed[..2])?, matches!(routine.body.view(), syntax::Procedure(_)));
            Ok((if is_called { answer(slot) } else { own.cx.steadied("slot", slot, answer) }?, result.get()))
        })
    }

    /// Reads a column at a slot that the caller finds.
    pub fn read_at(&self, cell: Cell, name: &str, member: Option<Expr>) -> Outcome<Expr> {
        let Cell(_, column, key) = cell.view();
        let arguments = [self.find(key)?].into_iter().chain(member.map(|member| self.stored(column, member)));
        let frame = self.column(column);
        let answer = frame.value_of(frame.invoke(name, &arguments.collect_vec(), Stance::Within)?)?;
        // A member is not built to be looked for where there is none.
        Ok(match member.and_then(given_parts) {
            Some(_) => binary(BinOp::And, binary(BinOp::Ge, self.find(key)?, int(0)), answer),
            None => answer,
        })
    }

    /// One probe serves all the changes, and there is none unless one of them applies.
    pub fn update(&self, key: List<Expr>, changes: List<Change>, search: Search) -> Outcome<Stmt> {
        let edits = self.without_overwritten(changes.iter().map(Edit::of).collect());
        if self.is_bare() && edits.len() > 1 {
            let each = changes.iter().map(|change| self.update(key, [change].into(), search));
            return each.collect::<Outcome<Vec<_>>>().map(block);
        }
        let guards = edits.iter().map(|edit| edit.guard).unique().collect_vec();
        let any = guards.iter().fold(bool(false), |any, guard| binary(BinOp::Or, any, *guard));

        // Each operand is a literal, or the position of an argument.
        let (mut arguments, mut operands, mut variant) = (self.key(key)?, Vec::new(), Vec::new());
        let is_given = search == Search::Given;
        if is_given && edits.iter().all(|edit| self.only_takes(*edit)) {
            // It makes no slot, and so needs no key.
            arguments.iter_mut().for_each(|(_, value)| *value = unit());
        }
        for edit in &edits {
            let guard = if guards.len() == 1 { bool(true) } else { edit.guard };
            let own = [("applies", guard)].into_iter().chain(self.operands(*edit)).enumerate().map(
                |(position, (hint, value))| {
                    if matches!(value.view(), Bool(true) | Int(1) | Long(1))
                        && hint != "member"
                        && hint != "order"
                        || is_unit(value)
                        || hint.is_empty()
                    {
                        return Err(value);
                    }
                    // What is under a guard is not computed without it.
                    let is_safe = position == 0 || matches!(value.view(), Var(..));
                    let value = if is_safe { value } else { cond(guard, value, zero(type_of(value))) };
                    let known = arguments
                        .iter()
                        .skip(2)
                        .position(|&other| other == (hint.into(), value))
                        .map(|at| at + 2);
                    Ok(known.unwrap_or_else(|| {
                        arguments.push((hint.into(), value));
                        arguments.len() - 1
                    }))
                },
            );
            let own = own.collect_vec();
            variant.extend([
                int(self.position(edit.column) as i32),
                bool(edit.sign == Sign::Plus),
                bool(can_empty(edit.change)),
            ]);
            variant.extend(
                own.iter()
                    .map(|operand| operand.map_or_else(|known| known, |at| make_tuple([int(at as i32)]))),
            );
            operands.push(own);
        }

        if is_given {
            arguments.push(("found".into(), self.find(key)?));
            variant.push(unit());
        }
        let body = |table: &Table, given: &[Expr]| {
            let found = given.last().copied().filter(|_| is_given);
            let operands = operands.iter().map(|own| {
                own.iter().map(|operand| operand.map_or_else(|known| known, |at| given[at])).collect()
            });
            table.apply(&given[..2], found, &edits.iter().copied().zip(operands).collect_vec())
        };
        let update = match search == Search::WrittenOut {
            // The key is used once, and as it stands it may share a search.
            true => self.cx.all_steadied(arguments, 2, &|named| body(self, &values(named)))?,
            false => perform(self.method(
                (self.verb(&edits) + if is_given { "_at" } else { "" }, variant),
                Effect::Writes,
                &arguments,
                |own, given| Ok((body(own, given)?, tuple_type([]))),
            )?),
        };
        Ok(if_(any, update, block([])))
    }

    /// A key's sole member need not leave just before another takes its place.
    fn without_overwritten(&self, edits: Vec<Edit>) -> Vec<Edit> {
        let is_overwritten = |at: usize, old: &Edit| {
            let next = edits[at + 1..].iter().find(|next| next.column == old.column);
            matches!(self.contents(old.column), Contents::Group(_, Distribution::Sole, _))
                && next.is_some_and(|new| {
                    (old.sign, new.sign, new.guard) == (Sign::Minus, Sign::Plus, old.guard)
                })
        };
        (0..).zip(&edits).filter(|(at, edit)| !is_overwritten(*at, edit)).map(|(_, edit)| *edit).collect()
    }

    /// One with no name is not read, and so is not passed.
    fn operands(&self, edit: Edit) -> Vec<(&'static str, Expr)> {
        let member = |member| ("member", self.stored(edit.column, member));
        match (edit.change.view(), self.contents(edit.column)) {
            (Adjust(.., amount), _) => vec![("amount", amount)],
            (Leave(..), Contents::Group(ty, Distribution::Sole, _)) => vec![("", zero(ty))],
            (Enter(_, value) | Leave(_, value), _) => vec![member(value)],
            (Shift(_, order, _, value), Contents::Ordered { member: Some(_), .. }) => {
                vec![("order", order), member(value)]
            }
            (Shift(_, order, _, amount), contents) => {
                vec![("order", order), ("amount", if is_weighted(contents) { amount } else { unit() })]
            }
            (OnlyIf(..), _) => Vec::new(),
        }
    }

    /// Such as `add`, or `remove_members` if it leaves other columns alone.
    fn verb(&self, edits: &[Edit]) -> String {
        let verb = match edits.iter().map(|edit| edit.sign).all_equal_value() {
            Ok(Sign::Plus) => "add",
            Ok(Sign::Minus) => "remove",
            Err(_) => "update",
        };
        let labels = edits
            .iter()
            .map(|edit| self.position(edit.column))
            .sorted()
            .dedup()
            .map(|at| &self.layout.labels[at])
            .collect_vec();
        if labels.len() == self.layout.labels.len() {
            verb.to_owned()
        } else {
            format!("{verb}_{}", labels.iter().join("_and_"))
        }
    }

    /// Whether a change leaves a key that has no slot without one.
    fn only_takes(&self, edit: Edit) -> bool {
        matches!(edit.change.view(), Leave(..)) || self.is_bare() && edit.sign == Sign::Minus
    }

    /// Makes changes, each of which comes with its guard and then its operands.
    fn apply(&self, key: &[Expr], found: Option<Expr>, edits: &[(Edit, Vec<Expr>)]) -> Outcome<Stmt> {
        let only_takes = edits.iter().all(|(edit, _)| self.only_takes(*edit));
        let slot = match found {
            Some(found) if only_takes => found,
            _ => self.probed(if only_takes { "find" } else { "claim" }, key)?,
        };
        if self.is_bare() && !only_takes {
            return Ok(perform(slot));
        }
        let change = |slot| {
            let mut steps = Vec::new();
            for (edit, operands) in edits.iter().filter(|_| !self.is_bare()) {
                let column = self.column(edit.column);
                let run = |name, arguments: &[Expr]| {
                    column.statement(column.invoke(name, arguments, Stance::Alone)?)
                };
                let names = if let Adjust(..) = edit.change.view() {
                    ["add", "subtract"]
                } else {
                    ["insert", "remove"]
                };
                let changed =
                    run(names[usize::from(edit.sign == Sign::Minus)], &[&[slot], &operands[1..]].concat())?;
                let trims = matches!(edit.change.view(), Shift(..)) && can_empty(edit.change);
                steps.push(if_(
                    operands[0],
                    if trims { block([changed, run("trim", &[])?]) } else { changed },
                    block([]),
                ));
            }
            if edits.iter().any(|(edit, _)| can_empty(edit.change)) {
                match self.probe("release", &[slot], Stance::Alone)? {
                    Code::Statement(release) => steps.push(release),
                    Code::Action(release) => steps.push(perform(release)),
                    Code::Value(_) => {}
                }
            }
            let is_there = if only_takes && self.layout.table.is_some() {
                binary(BinOp::Ge, slot, int(0))
            } else {
                bool(true)
            };
            Ok(if_(is_there, block(steps), block([])))
        };
        match found.filter(|_| !only_takes) {
            None => self.cx.steadied("slot", slot, change),
            Some(found) => {
                let name = self.cx.new_local("slot");
                let own = var(name, int_type());
                let claim = if_(binary(BinOp::Lt, own, int(0)), assign(own, slot), block([]));
                Ok(declare(name, found, block([claim, change(own)?])))
            }
        }
    }
}

fn values(named: &[Named]) -> Vec<Expr> {
    named.iter().map(|(_, value)| *value).collect()
}
