//! The values that the search tries: a few of each type, the spec's own constants and their
//! neighbours, and a few handles of each type, so that aliases are common.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use passmill_framework::{Name, collect};
use passmill_ir::typed::{self, *};
use passmill_ir::{Kind, element_type, held_type};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::problem::Problem;
use passmill_interpreter::Value;

/// The most elements that the search puts in a collection at random.
pub const SMALL: usize = 4;

/// A position in [`Domain::shapes`].
pub type ShapeId = usize;

/// A type, as the search needs it.
pub enum Shape {
    /// The values worth trying, plainest first.
    Scalar(Vec<Value>),
    /// Each part, and whether the code names it.
    Parts(Vec<(ShapeId, bool)>),
    Collection {
        kind: Kind,
        element: ShapeId,
        keyed: bool,
    },
    /// The handles of a type are next to each other in the heap.
    Handle {
        first: usize,
        val: ShapeId,
    },
}

/// Everything that a call depends on.
#[derive(Clone)]
pub struct World {
    /// The value of each of [`Problem::inputs`].
    pub inputs: Vec<Value>,
    pub heap: Vec<Value>,
    /// The shape of each handle's `val`, from handle 1.
    pub vals: Rc<Vec<ShapeId>>,
}

impl World {
    pub fn new_handle(&mut self, val: Value, shape: ShapeId) -> Value {
        self.heap.push(val);
        Rc::make_mut(&mut self.vals).push(shape);
        Value::Handle(self.vals.len() as u32)
    }

    /// The handles and the elements of the inputs. Copying or scanning them takes time that burns no fuel.
    pub fn size(&self) -> usize {
        let length =
            |value: &Value| if let Value::Collection(_, elements) = value { elements.len() } else { 0 };
        self.heap.len() + self.inputs.iter().map(length).sum::<usize>()
    }
}

pub struct Domain {
    pub shapes: IndexMap<Type, Shape>,
    /// The shape of each of [`Problem::inputs`].
    pub inputs: Vec<ShapeId>,
    /// The shape of each handle's `val`, from handle 1.
    pub vals: Vec<ShapeId>,
    constants: Vec<Expr>,
    named_fields: IndexSet<Name>,
    handles_of_a_type: usize,
}

impl Domain {
    pub fn new(problem: &Problem) -> Domain {
        Domain::with_handles(problem, SMALL)
    }

    /// A domain with at least that many handles of each type.
    pub fn with_handles(problem: &Problem, handles: usize) -> Domain {
        let code = problem.code();
        let constants = collect!(code, typed { Int(_) | Long(_) | Float(_) | Double(_) | Str(_) => this });
        let constants: Vec<Expr> = constants.into_iter().unique().collect();
        let mut domain = Domain {
            shapes: IndexMap::new(),
            inputs: Vec::new(),
            vals: Vec::new(),
            handles_of_a_type: handles.max(SMALL),
            constants,
            named_fields: collect!(code, typed { GetField(_, name) => name }).into_iter().collect(),
        };
        domain.inputs = problem.inputs().map(|(_, ty)| domain.add(ty, problem)).collect();
        for ty in collect!(code, typed { CallExtern(.., ty) => ty }) {
            domain.add(ty, problem);
        }
        domain
    }

    /// How many things there are to vary, roughly.
    pub fn breadth(&self) -> usize {
        self.inputs.len() + self.named_fields.len() + self.constants.len()
    }

    /// The `n`th value of a shape. As far as the type allows, values with other numbers differ in every part.
    pub fn nth(&self, shape: ShapeId, n: usize) -> Value {
        match &self.shapes[shape] {
            Shape::Scalar(values) => match values[0] {
                Value::Int(_) => Value::Int(n as i32),
                Value::Long(_) => Value::Long(n as i64),
                Value::Float(_) => Value::Float(n as f32),
                Value::Double(_) => Value::Double(n as f64),
                Value::Str(_) if n >= 3 => Value::Str(format!("s{n}").into()),
                _ => values[n % values.len()].clone(),
            },
            _ if let Some(none) = self.none(shape).filter(|_| n.is_multiple_of(2)) => none,
            Shape::Parts(parts) => Value::tuple(parts.iter().map(|(part, _)| self.nth(*part, n))),
            Shape::Collection { kind, element, .. } => Value::collection(
                *kind,
                n.checked_sub(1).map(|n| self.nth(*element, n)).into_iter().collect(),
            ),
            Shape::Handle { first, .. } => Value::Handle((first + n % self.handles_of_a_type) as u32),
        }
    }

    /// Empty collections and zeros. No handle is null, and the `val`s of a type all differ.
    pub fn plainest(&self) -> World {
        let vals = self.vals.iter().enumerate().map(|(at, val)| self.nth(*val, at % self.handles_of_a_type));
        World {
            inputs: self.inputs.iter().map(|shape| self.nth(*shape, 0)).collect(),
            heap: [Value::Nothing].into_iter().chain(vals).collect(),
            vals: self.vals.clone().into(),
        }
    }

    /// Makes a value that was edited one of its type again.
    pub fn drop_all_repeats(&self, value: &mut Value, shape: ShapeId) {
        match &self.shapes[shape] {
            _ if let Some(none) = self.none(shape).filter(|_| value.present().is_none()) => *value = none,
            Shape::Parts(parts) if self.can_repeat(shape) => value
                .parts_mut()
                .iter_mut()
                .zip(parts)
                .for_each(|(part, (its, _))| self.drop_all_repeats(part, *its)),
            &Shape::Collection { kind, element, keyed } if self.can_repeat(shape) => {
                value.elements_mut().iter_mut().for_each(|each| self.drop_all_repeats(each, element));
                drop_repeats(value.elements_mut(), kind, keyed);
            }
            _ => {}
        }
    }

    /// The world with the default in each absent optional, if it has optionals.
    pub fn with_plain_nones(&self, world: &World) -> Option<World> {
        (0..self.shapes.len()).find_map(|shape| self.none(shape))?;
        let mut world = world.clone();
        let values =
            world.inputs.iter_mut().zip(&self.inputs).chain(world.heap[1..].iter_mut().zip(&*world.vals));
        values.for_each(|(value, shape)| self.drop_all_repeats(value, *shape));
        Some(world)
    }

    /// The absent value, if the shape is an optional's.
    fn none(&self, shape: ShapeId) -> Option<Value> {
        let (&ty, _) = self.shapes.get_index(shape)?;
        held_type(ty).map(|_| Value::zero(ty))
    }

    fn can_repeat(&self, shape: ShapeId) -> bool {
        match &self.shapes[shape] {
            Shape::Parts(parts) => {
                self.none(shape).is_some() || parts.iter().any(|(part, _)| self.can_repeat(*part))
            }
            Shape::Collection { kind, element, .. } => *kind == Kind::Set || self.can_repeat(*element),
            _ => false,
        }
    }

    fn add(&mut self, ty: Type, problem: &Problem) -> ShapeId {
        if let Some(known) = self.shapes.get_index_of(&ty) {
            return known;
        }
        // The entry comes first, since a handle's `val` may lead back to it.
        let (id, _) = self.shapes.insert_full(ty, Shape::Parts(Vec::new()));
        let is_optional = held_type(ty).is_some();
        self.shapes[id] = match ty.view() {
            TupleType(parts) => {
                Shape::Parts(parts.iter().map(|part| (self.add(part, problem), true)).collect())
            }
            RecordType(fields) => Shape::Parts(
                (fields.iter().map(FieldType::view))
                    .map(|FieldType(name, ty)| {
                        (self.add(ty, problem), is_optional || self.named_fields.contains(&name))
                    })
                    .collect(),
            ),
            CollectionType(kind, element) => {
                Shape::Collection { kind, element: self.add(element, problem), keyed: false }
            }
            MapType(..) => Shape::Collection {
                kind: Kind::Set,
                element: self.add(element_type(ty), problem),
                keyed: true,
            },
            HandleType(name) => {
                let val = self.add(problem.handles[&name], problem);
                let first = self.vals.len() + 1;
                self.vals.extend(std::iter::repeat_n(val, self.handles_of_a_type));
                Shape::Handle { first, val }
            }
            _ => Shape::Scalar(self.scalars(ty).into_iter().unique().collect()),
        };
        id
    }

    fn scalars(&self, ty: Type) -> Vec<Value> {
        let near = integers(&self.constants).flat_map(|n| [n, n.wrapping_sub(1), n.wrapping_add(1)]);
        let whole = [0, 1, 2, -1, 3].into_iter().chain(near);
        let constants = self.constants.iter().map(|constant| constant.view());
        match ty.view() {
            BoolType => vec![Value::Bool(false), Value::Bool(true)],
            IntType => whole.filter_map(|n| n.try_into().ok()).map(Value::Int).collect(),
            LongType => whole.map(Value::Long).collect(),
            FloatType => {
                let near = constants
                    .flat_map(|it| if let Float(x) = it { vec![x, x - 0.5, x + 0.5] } else { vec![] });
                [0.0, 1.0, 2.0, -1.0, 0.5].into_iter().chain(near).map(Value::of_float).collect()
            }
            DoubleType => {
                let near = constants
                    .flat_map(|it| if let Double(x) = it { vec![x, x - 0.5, x + 0.5] } else { vec![] });
                [0.0, 1.0, 2.0, -1.0, 0.5].into_iter().chain(near).map(Value::of_double).collect()
            }
            StringType => {
                let written =
                    constants.filter_map(|it| if let Str(text) = it { Some(text.as_str()) } else { None });
                ["", "a", "b"].into_iter().chain(written).map(|text| Value::Str(text.into())).collect()
            }
            EnumType(cases) => (0..cases.len() as u32).map(Value::Enum).collect(),
            _ => (0..3).map(Value::Long).collect(),
        }
    }
}

fn integers(constants: &[Expr]) -> impl Iterator<Item = i64> {
    constants.iter().filter_map(|constant| match constant.view() {
        Int(n) => Some(n.into()),
        Long(n) => Some(n),
        _ => None,
    })
}

/// Drops the repeats from a Set, and the repeated keys from a Map.
pub fn drop_repeats(elements: &mut Vec<Value>, kind: Kind, keyed: bool) {
    let same = |a: &Value, b: &Value| if keyed { a.parts()[0] == b.parts()[0] } else { a == b };
    if kind == Kind::Set && elements.len() > 4 * SMALL {
        let mut seen = FxHashSet::with_capacity_and_hasher(elements.len(), FxBuildHasher);
        elements.retain(|it| seen.insert(if keyed { &it.parts()[0] } else { it }.clone()));
    } else if kind == Kind::Set {
        for at in (1..elements.len()).rev() {
            if elements[..at].iter().any(|earlier| same(earlier, &elements[at])) {
                elements.remove(at);
            }
        }
    }
}
