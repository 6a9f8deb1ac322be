//! What the driver reads and prints: whole numbers, one to a line.
//!
//! | value | as input | as output |
//! |---|---|---|
//! | Bool, Int, Long, enum | its number | the same |
//! | Float, Double | its bits | the same |
//! | handle | its position among those of its type, where null is 0 | the same |
//! | String | its position in the driver's table | its text, then the end mark |
//! | tuple, record, optional | its parts | the same |
//! | collection | its length, then its elements | 1 before each element, then 0 |
//!
//! The input is the number of handles of each type, their `val`s, the arguments of the constructor, the
//! number of calls, and each call: the position of its method, then its arguments.

use std::fmt::Write;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use passmill_framework::Name;
use passmill_ir::any::*;
use passmill_ir::{element_type, part_types};

use super::{Replay, Trace, TraceError};
use crate::evaluate::Value;

impl Trace {
    /// The driver's standard input.
    pub fn encode(&self) -> String {
        let pools = self.pools();
        let mut positions = vec![0; self.handles.len() + 1];
        for (position, handle) in pools.values().flat_map(|pool| pool.iter().enumerate()) {
            positions[*handle as usize] = position as i64;
        }
        let mut out = Encoder { text: String::new(), strings: self.strings(), positions };
        pools.values().for_each(|pool| out.number(pool.len() as i64 - 1));
        pools
            .values()
            .flat_map(|pool| &pool[1..])
            .for_each(|at| out.value(&self.handles[*at as usize - 1].val));
        self.init.iter().flat_map(|init| &init.state).for_each(|value| out.value(value));
        out.number(self.calls.len() as i64);
        for call in &self.calls {
            out.number(self.interface.methods.get_index_of(&call.method).map_or(-1, |at| at as i64));
            call.arguments.iter().for_each(|value| out.value(value));
        }
        out.text
    }

    /// The answers in the driver's standard output.
    pub fn decode(&self, output: &str) -> Replay {
        let mut decoder = Decoder { rest: output, end_mark: self.end_mark(), pools: self.pools() };
        let mut replay = Replay::default();
        for (call, ty) in self.queries() {
            let Some(answer) = decoder.value(ty) else {
                let message =
                    format!("the generated code gave no answer to `{}` that could be read", call.method);
                replay.error = Some(TraceError::on_line(call.line, message));
                break;
            };
            replay.answers.push(answer);
        }
        replay
    }

    /// The strings that the trace gives to the class. The driver has them as literals.
    pub(super) fn strings(&self) -> IndexSet<Rc<str>> {
        fn gather(value: &Value, strings: &mut IndexSet<Rc<str>>) {
            match value {
                Value::Str(text) => _ = strings.insert(Rc::clone(text)),
                Value::Parts(parts) => parts.iter().for_each(|part| gather(part, strings)),
                Value::Collection(_, elements) => {
                    elements.iter().for_each(|element| gather(element, strings))
                }
                _ => {}
            }
        }
        let mut strings = IndexSet::new();
        (self.handles.iter().map(|handle| &handle.val))
            .chain(self.init.iter().flat_map(|init| &init.state))
            .chain(self.calls.iter().flat_map(|call| &call.arguments))
            .for_each(|value| gather(value, &mut strings));
        strings
    }

    /// What follows a printed string. It starts with a character that no string can come to hold.
    pub(super) fn end_mark(&self) -> String {
        let given = self.strings();
        let literals = self.interface.literals.iter().map(|text| text.as_str());
        let used: IndexSet<char> =
            given.iter().map(|text| &text[..]).chain(literals).flat_map(str::chars).collect();
        let unused = ['~', '^'].into_iter().chain('\u{a1}'..=char::MAX).find(|mark| !used.contains(mark));
        format!("{}\n", unused.unwrap_or_default())
    }

    /// For each handle type, null and then its handles.
    fn pools(&self) -> IndexMap<Name, Vec<u32>> {
        let mut pools: IndexMap<_, _> =
            self.interface.handle_types.keys().map(|name| (*name, vec![0])).collect();
        self.handles.iter().zip(1..).for_each(|(handle, at)| pools[&handle.type_name].push(at));
        pools
    }
}

struct Encoder {
    text: String,
    strings: IndexSet<Rc<str>>,
    /// Of each handle, in its pool.
    positions: Vec<i64>,
}

impl Encoder {
    fn number(&mut self, number: i64) {
        _ = writeln!(self.text, "{number}");
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Bool(value) => self.number((*value).into()),
            Value::Int(value) => self.number((*value).into()),
            Value::Long(value) => self.number(*value),
            Value::Float(value) => self.number(value.to_bits().cast_signed().into()),
            Value::Double(value) => self.number(value.to_bits().cast_signed()),
            Value::Str(text) => self.number(self.strings.get_index_of(text).map_or(-1, |at| at as i64)),
            Value::Enum(at) => self.number((*at).into()),
            Value::Handle(at) => self.number(self.positions[*at as usize]),
            Value::Parts(parts) => parts.iter().for_each(|part| self.value(part)),
            Value::Collection(_, elements) => {
                self.number(elements.len() as i64);
                elements.iter().for_each(|element| self.value(element));
            }
            Value::Dict(_) | Value::Descending(_) | Value::Nothing => value.is_not("a value of a spec"),
        }
    }
}

struct Decoder<'a> {
    rest: &'a str,
    end_mark: String,
    pools: IndexMap<Name, Vec<u32>>,
}

impl Decoder<'_> {
    fn number<N: std::str::FromStr>(&mut self) -> Option<N> {
        let line;
        (line, self.rest) = self.rest.split_once('\n')?;
        line.parse().ok()
    }

    fn value(&mut self, ty: Type) -> Option<Value> {
        Some(match ty.view() {
            BoolType => Value::Bool(self.number::<u8>()? != 0),
            IntType => Value::Int(self.number()?),
            LongType | NativeType(_) => Value::Long(self.number()?),
            FloatType => Value::of_float(f32::from_bits(self.number::<i32>()?.cast_unsigned())),
            DoubleType => Value::of_double(f64::from_bits(self.number::<i64>()?.cast_unsigned())),
            EnumType(cases) => Value::Enum(self.number().filter(|at| (*at as usize) < cases.len())?),
            HandleType(name) => {
                let position: usize = self.number()?;
                Value::Handle(*self.pools[&name].get(position)?)
            }
            StringType => {
                let text;
                (text, self.rest) = self.rest.split_once(&self.end_mark)?;
                Value::Str(text.into())
            }
            TupleType(_) | RecordType(_) => {
                Value::Parts(part_types(ty).into_iter().map(|part| self.value(part)).collect::<Option<_>>()?)
            }
            _ => {
                let (mut collection, element) = (Value::zero(ty), element_type(ty));
                while self.number::<u8>()? != 0 {
                    collection.elements_mut().push(self.value(element)?);
                }
                collection
            }
        })
    }
}
