//! Values. A clone shares its parts until one side writes, so values never alias.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use itertools::Itertools;
use passmill_framework::Branch;
use passmill_ir::any::{self, Type, forms::TypeShape};
use passmill_ir::{Kind, has_none, optional_type, part_types};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

/// A value of any type. Equality and order are the language's, and extend to the types that have no order.
#[derive(Clone, Debug)]
pub enum Value {
    Bool(bool),
    Int(i32),
    /// A Long, or a Native.
    Long(i64),
    Float(f32),
    Double(f64),
    Str(Rc<str>),
    /// The position of the case.
    Enum(u32),
    /// A position in [`Machine::heap`](super::Machine::heap).
    Handle(u32),
    /// A tuple, or a record's fields in the order of its type. An optional is its flag and its value.
    Parts(Rc<[Value]>),
    /// A Map is a Set of pairs, and an array is a List.
    Collection(Kind, Rc<Vec<Value>>),
    Dict(Rc<FxHashMap<Value, Value>>),
    /// A key that has the opposite order.
    Descending(Rc<Value>),
    /// What an op gives, and what is left where a value was taken.
    Nothing,
}

pub(super) type Values = SmallVec<[Value; 4]>;

impl Value {
    pub const NULL: Value = Value::Handle(0);

    pub fn tuple(parts: impl IntoIterator<Item = Value>) -> Value {
        Value::Parts(parts.into_iter().collect())
    }

    pub fn collection(kind: Kind, elements: Vec<Value>) -> Value {
        Value::Collection(kind, Rc::new(elements))
    }

    /// A Float. There is one NaN, so that equal Floats other than zeros have equal bits.
    pub fn of_float(value: f32) -> Value {
        Value::Float(if value.is_nan() { f32::NAN } else { value })
    }

    /// Likewise, a Double.
    pub fn of_double(value: f64) -> Value {
        Value::Double(if value.is_nan() { f64::NAN } else { value })
    }

    /// An optional of that type, which may be that of a handle, or that of the value itself.
    pub fn optional(value: Option<Value>, held: Type) -> Value {
        match value {
            None => Value::zero(optional_type(held)),
            Some(value) if has_none(held) => value,
            Some(value) => Value::tuple([Value::Bool(true), value]),
        }
    }

    /// What an optional or a handle holds, unless it is `none`.
    pub fn present(&self) -> Option<&Value> {
        match self {
            Value::Handle(at) => (*at != 0).then_some(self),
            _ => self.parts()[0].is_true().then(|| &self.parts()[1]),
        }
    }

    /// The default of a type.
    pub fn zero(ty: impl Branch<Shape = TypeShape>) -> Value {
        match any::of(ty).view() {
            any::BoolType => Value::Bool(false),
            any::IntType | any::ByteType => Value::Int(0),
            any::LongType | any::NativeType(_) => Value::Long(0),
            any::FloatType | any::ExactType => Value::Float(0.0),
            any::DoubleType | any::ExactDoubleType => Value::Double(0.0),
            any::OptionType(held) => Value::tuple([Value::Bool(false), Value::zero(held)]),
            any::StringType => Value::Str("".into()),
            any::EnumType(_) => Value::Enum(0),
            any::HandleType(_) => Value::NULL,
            any::TupleType(_) | any::RecordType(_) => {
                Value::tuple(part_types(ty).into_iter().map(Value::zero))
            }
            any::CollectionType(kind, _) => Value::collection(kind, Vec::new()),
            any::MapType(..) => Value::collection(Kind::Set, Vec::new()),
            any::ArrayType(_) => Value::collection(Kind::List, Vec::new()),
            any::DictType(..) => Value::Dict(Rc::default()),
            _ => Value::Nothing,
        }
    }

    /// The same elements as a collection of that kind: a Set keeps the first of each.
    pub fn as_kind(&self, kind: Kind) -> Value {
        match kind {
            Kind::Set => Value::collection(kind, distinct(self.elements())),
            _ => Value::Collection(kind, Rc::clone(self.shared())),
        }
    }

    /// Of pairs, the last with each key, as a Set.
    pub fn last_by_key(&self) -> Value {
        let pairs = self.elements().iter().rev().unique_by(|pair| pair.parts()[0].clone());
        Value::collection(Kind::Set, pairs.cloned().collect())
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        let Value::Bool(value) = self else { self.is_not("a Bool") };
        *value
    }

    #[inline]
    pub fn int(&self) -> i32 {
        let Value::Int(value) = self else { self.is_not("an Int") };
        *value
    }

    #[inline]
    pub fn handle(&self) -> usize {
        let Value::Handle(at) = self else { self.is_not("a handle") };
        *at as usize
    }

    #[inline]
    pub fn parts(&self) -> &[Value] {
        let Value::Parts(parts) = self else { self.is_not("a tuple or record") };
        parts
    }

    #[inline]
    pub fn parts_mut(&mut self) -> &mut [Value] {
        let Value::Parts(parts) = self else { self.is_not("a tuple or record") };
        Rc::make_mut(parts)
    }

    #[inline]
    pub fn elements(&self) -> &[Value] {
        self.shared()
    }

    #[inline]
    pub fn elements_mut(&mut self) -> &mut Vec<Value> {
        let Value::Collection(_, elements) = self else { self.is_not("a collection") };
        Rc::make_mut(elements)
    }

    pub fn kind(&self) -> Kind {
        let Value::Collection(kind, _) = self else { self.is_not("a collection") };
        *kind
    }

    pub(super) fn dict(&self) -> &FxHashMap<Value, Value> {
        let Value::Dict(entries) = self else { self.is_not("a dict") };
        entries
    }

    pub(super) fn dict_mut(&mut self) -> &mut FxHashMap<Value, Value> {
        let Value::Dict(entries) = self else { self.is_not("a dict") };
        Rc::make_mut(entries)
    }

    #[inline]
    fn shared(&self) -> &Rc<Vec<Value>> {
        let Value::Collection(_, elements) = self else { self.is_not("a collection") };
        elements
    }

    #[cold]
    pub(crate) fn is_not(&self, wanted: &str) -> ! {
        panic!("ill-typed IR: {self:?} is not {wanted}")
    }
}

/// Each element that equals none before it.
pub(super) fn distinct(elements: &[Value]) -> Vec<Value> {
    const SCANNED: usize = 16;
    if elements.len() > SCANNED {
        return elements.iter().unique().cloned().collect();
    }
    let is_first = |(at, element): &(usize, &Value)| !elements[..*at].contains(element);
    elements.iter().enumerate().filter(is_first).map(|(_, element)| element.clone()).collect()
}

/// Removes the first occurrence, if there is one.
pub(super) fn remove(collection: &mut Value, element: &Value) {
    if let Some(at) = collection.elements().iter().position(|present| present == element) {
        collection.elements_mut().remove(at);
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Value) -> Ordering {
        use Value::*;
        match (self, other) {
            (Int(a), Int(b)) => a.cmp(b),
            (Enum(a), Enum(b)) | (Handle(a), Handle(b)) => a.cmp(b),
            (Bool(a), Bool(b)) => a.cmp(b),
            (Long(a), Long(b)) => a.cmp(b),
            (Float(a), Float(b)) => a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan())),
            (Double(a), Double(b)) => a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan())),
            (Descending(a), Descending(b)) => b.cmp(a),
            (Str(a), Str(b)) => a.cmp(b),
            (Parts(a), Parts(b)) => a.cmp(b),
            (Collection(Kind::List, a), Collection(Kind::List, b)) => a.cmp(b),
            (Collection(_, a), Collection(_, b)) => {
                a.len().cmp(&b.len()).then_with(|| a.iter().sorted().cmp(b.iter().sorted()))
            }
            (Nothing, Nothing) => Ordering::Equal,
            _ => self.is_not(&format!("comparable with {other:?}")),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Bool(value) => value.hash(state),
            Value::Int(value) => value.hash(state),
            Value::Long(value) => value.hash(state),
            Value::Float(value) if value.is_nan() => {}
            // Adding zero turns -0 into 0.
            Value::Float(value) => (value + 0.0).to_bits().hash(state),
            Value::Double(value) if value.is_nan() => {}
            Value::Double(value) => (value + 0.0).to_bits().hash(state),
            Value::Descending(key) => key.hash(state),
            Value::Str(text) => text.hash(state),
            Value::Enum(at) | Value::Handle(at) => at.hash(state),
            Value::Parts(parts) => parts.hash(state),
            Value::Collection(Kind::List, elements) => elements.hash(state),
            Value::Collection(_, elements) => {
                let hashes = elements.iter().map(|element| FxBuildHasher.hash_one(element));
                (elements.len(), hashes.fold(0, u64::wrapping_add)).hash(state);
            }
            Value::Dict(_) | Value::Nothing => {}
        }
    }
}
