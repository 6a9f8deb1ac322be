//! Tables, as plainly as they can be held: this is what containers are compared with.

use std::collections::BTreeMap;
use std::ops::Bound as Limit;

use itertools::Either;
use passmill_framework::List;
use passmill_ir::any::{self, Column, ExactDoubleType, ExactType, Type};
use passmill_ir::{BinOp, End, Kind, Sign};
use rustc_hash::FxHashMap;

use super::Value;
use super::exact::Exact;
use super::operators::arithmetic;
use super::value::{Values, remove};

pub(super) struct Table {
    /// The cells of a key that has never changed.
    blank: Vec<Content>,
    entries: FxHashMap<Values, Vec<Content>>,
}

impl Table {
    pub fn new(columns: List<Column>) -> Table {
        let blank = columns.iter().map(|column| match column.view() {
            any::Total(_, ty) => Content::Number(Number::zero(ty)),
            any::Flag(_) => Content::Number(Number::Plain(Value::Int(0))),
            any::Group(..) => Content::group(),
            any::Ranked(..) => Content::ordered(Number::Counted(empty_bag())),
            any::Ordered(.., ty) => Content::ordered(Number::zero(ty)),
        });
        Table { blank: blank.collect(), entries: FxHashMap::default() }
    }

    pub fn cell(&self, key: &Values, column: usize) -> &Content {
        &self.entries.get(key).unwrap_or(&self.blank)[column]
    }

    /// The keys at which a total is not 0.
    pub fn keys(&self, column: usize) -> Value {
        let counted =
            self.entries.iter().filter(|(_, cells)| cells[column].value() != self.blank[column].value());
        let whole = |key: &Values| {
            if let [only] = &key[..] { only.clone() } else { Value::tuple(key.iter().cloned()) }
        };
        Value::collection(Kind::Bag, counted.map(|(key, _)| whole(key)).collect())
    }

    pub fn cell_mut(&mut self, key: &Values, column: usize) -> &mut Content {
        &mut self.entries.entry(key.clone()).or_insert_with(|| self.blank.clone())[column]
    }
}

fn empty_bag() -> Value {
    Value::collection(Kind::Bag, Vec::new())
}

#[derive(Clone)]
pub(super) enum Content {
    Number(Number),
    Group(Value),
    Ordered(Ordered),
}

impl Content {
    pub fn group() -> Content {
        Content::Group(empty_bag())
    }

    pub fn ordered(zero: Number) -> Content {
        Content::Ordered(Ordered { numbers: BTreeMap::new(), zero })
    }

    /// The number, or the members.
    pub fn value(&self) -> Value {
        match self {
            Content::Number(number) => number.read(),
            Content::Group(members) => members.clone(),
            Content::Ordered(_) => panic!("ill-typed IR: an ordered column is read as a whole"),
        }
    }

    pub fn as_ordered(&self) -> &Ordered {
        let Content::Ordered(ordered) = self else { panic!("ill-typed IR: the column has no order") };
        ordered
    }

    pub fn change(&mut self, sign: Sign, operands: &[Value]) {
        match self {
            Content::Number(number) => number.adjust(sign, &operands[0]),
            Content::Group(members) => enter_or_leave(members, sign, &operands[0]),
            Content::Ordered(Ordered { numbers, zero }) => {
                let number = numbers.entry(operands[0].clone()).or_insert_with(|| zero.clone());
                number.adjust(sign, &operands[1]);
                if number == zero {
                    numbers.remove(&operands[0]);
                }
            }
        }
    }
}

fn enter_or_leave(members: &mut Value, sign: Sign, member: &Value) {
    if sign == Sign::Plus { members.elements_mut().push(member.clone()) } else { remove(members, member) }
}

#[derive(Clone)]
pub(super) struct Ordered {
    numbers: BTreeMap<Value, Number>,
    zero: Number,
}

/// A lower and an upper bound, which may cross.
pub(super) type Range = [Limit<Value>; 2];

impl Ordered {
    pub fn sum(&self, range: Range) -> Value {
        self.walk(range, End::Least).fold(self.zero.clone(), |total, (_, number)| total.plus(number)).read()
    }

    pub fn pairs(&self, range: Range, end: End, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let pairs = self
            .walk(range, end)
            .filter(|(order, _)| is_wanted(order))
            .map(|(order, number)| Value::tuple([order.clone(), number.read()]));
        Value::collection(Kind::List, pairs.collect())
    }

    pub fn extreme(&self, end: End) -> Option<Value> {
        self.walk([Limit::Unbounded, Limit::Unbounded], end).next().map(|(order, _)| order.clone())
    }

    pub fn peak(&self, range: Range, end: End) -> Option<Value> {
        let seconds = self.walk(range, end).map(|(order, _)| &order.parts()[1]);
        if end == End::Least { seconds.min() } else { seconds.max() }.cloned()
    }

    pub fn nth(&self, position: &Value) -> Option<&Value> {
        (*position >= self.zero.read()).then_some(())?;
        let mut passed = self.zero.clone();
        self.numbers.iter().find_map(|(order, number)| {
            passed = passed.clone().plus(number);
            (passed.read() > *position).then_some(order)
        })
    }

    /// What a `Ranked` counts at an order.
    pub fn members(&self, order: &Value) -> Value {
        if let Some(Number::Counted(members)) = self.numbers.get(order) {
            members.clone()
        } else {
            empty_bag()
        }
    }

    fn walk(&self, [lower, upper]: Range, end: End) -> impl Iterator<Item = (&Value, &Number)> {
        let crossed = match (&lower, &upper) {
            (Limit::Included(low), Limit::Included(high)) => low > high,
            (Limit::Included(low) | Limit::Excluded(low), Limit::Included(high) | Limit::Excluded(high)) => {
                low >= high
            }
            _ => false,
        };
        let range = if crossed { Default::default() } else { self.numbers.range((lower, upper)) };
        if end == End::Least { Either::Left(range) } else { Either::Right(range.rev()) }
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Number {
    Plain(Value),
    /// A count, as the Bag that it counts.
    Counted(Value),
    /// And whether it takes Doubles.
    Exact(Exact, bool),
}

impl Number {
    pub fn zero(ty: Type) -> Number {
        match ty.view() {
            ExactType | ExactDoubleType => {
                Number::Exact(Exact::default(), matches!(ty.view(), ExactDoubleType))
            }
            _ => Number::Plain(Value::zero(ty)),
        }
    }

    fn adjust(&mut self, sign: Sign, amount: &Value) {
        let (op, times) = if sign == Sign::Plus { (BinOp::Add, 1) } else { (BinOp::Sub, -1) };
        match (self, amount) {
            (Number::Plain(total), _) => *total = arithmetic(op, total, amount),
            (Number::Counted(members), _) => enter_or_leave(members, sign, amount),
            (Number::Exact(total, _), Value::Float(amount)) => total.add((*amount).into(), times),
            (Number::Exact(total, _), Value::Double(amount)) => total.add(*amount, times),
            _ => amount.is_not("a Float"),
        }
    }

    fn plus(mut self, other: &Number) -> Number {
        match (&mut self, other) {
            (Number::Exact(total, _), Number::Exact(other, _)) => total.merge(other),
            (Number::Counted(_), _) => return Number::Plain(self.read()).plus(other),
            (total, _) => total.adjust(Sign::Plus, &other.read()),
        }
        self
    }

    fn read(&self) -> Value {
        match self {
            Number::Plain(value) => value.clone(),
            Number::Counted(members) => Value::Int(members.elements().len() as i32),
            Number::Exact(total, false) => Value::Float(total.rounded(f32::MANTISSA_DIGITS) as f32),
            Number::Exact(total, true) => Value::Double(total.rounded(f64::MANTISSA_DIGITS)),
        }
    }
}
