//! The solver's counterexample, as a world that the interpreter can run.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use passmill_ir::typed::*;
use passmill_ir::{element_type, part_types};

use super::script::Term;
use super::symbolic::Symbolic;
use super::unknowns::{STRING_GAP, Unknowns};
use crate::domain::Domain;
use crate::domain::World;
use crate::problem::Problem;
use passmill_interpreter::Value;

pub struct Model<'a> {
    unknowns: &'a Unknowns,
    values: IndexMap<Term, u64>,
    /// The numbers that the solver gave to handles.
    handles: IndexSet<u64>,
}

impl<'a> Model<'a> {
    /// Reads `((t7 #x0000002a) (t8 true))`, which is in the order of asking.
    pub fn read(reply: &str, unknowns: &'a Unknowns) -> Option<Model<'a>> {
        let number = |word: &str| match word.strip_prefix("#x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => word.parse::<bool>().ok().map(u64::from),
        };
        let words =
            reply.split(|c: char| c.is_whitespace() || "()".contains(c)).filter(|word| !word.is_empty());
        let mut numbers = words.skip(1).step_by(2).map(number);
        let values: IndexMap<_, _> =
            unknowns.asked.iter().map(|term| Some((*term, numbers.next()??))).collect::<Option<_>>()?;
        let handles = unknowns.handles.iter().map(|handle| values[handle]).collect();
        Some(Model { unknowns, values, handles })
    }

    pub fn handles(&self) -> usize {
        self.handles.len()
    }

    pub fn world(&self, problem: &Problem, domain: &Domain) -> World {
        let mut world = domain.plainest();
        let inputs = self.unknowns.inputs.iter().zip(problem.inputs());
        world.inputs = inputs.map(|(input, (_, ty))| self.value(input, ty, domain)).collect();
        for (&(ty, handle), val) in &self.unknowns.vals {
            if let (HandleType(name), at @ 1..) = (ty.view(), self.handle(handle, ty, domain).handle()) {
                world.heap[at] = self.value(val, problem.handles[&name], domain);
            }
        }
        world
    }

    fn handle(&self, term: Term, ty: Type, domain: &Domain) -> Value {
        let number = self.values[&term];
        match (domain.shapes.get_index_of(&ty), self.handles.get_index_of(&number)) {
            (Some(shape), Some(n)) if number != 0 => domain.nth(shape, n),
            _ => Value::NULL,
        }
    }

    fn value(&self, symbolic: &Symbolic, ty: Type, domain: &Domain) -> Value {
        let number = || self.values[&symbolic.term()];
        match ty.view() {
            BoolType => Value::Bool(number() != 0),
            IntType => Value::Int(number() as i32),
            LongType | NativeType(_) => Value::Long(number().cast_signed()),
            FloatType => {
                Value::of_float(f32::from_bits(self.values[&self.unknowns.bits[&symbolic.term()]] as u32))
            }
            DoubleType => {
                Value::of_double(f64::from_bits(self.values[&self.unknowns.bits[&symbolic.term()]]))
            }
            EnumType(_) => Value::Enum(number() as u32),
            HandleType(_) => self.handle(symbolic.term(), ty, domain),
            StringType => {
                let (rank, gap) = (number() as usize, STRING_GAP as usize);
                let before = self.unknowns.strings.get(rank / gap).copied().unwrap_or_default();
                Value::Str(if rank % gap == 0 {
                    before.into()
                } else {
                    format!("{before} {:06}", rank % gap).into()
                })
            }
            TupleType(_) | RecordType(_) => Value::tuple(
                symbolic.parts().iter().zip(part_types(ty)).map(|(part, ty)| self.value(part, ty, domain)),
            ),
            CollectionType(..) | MapType(..) => {
                let filled = symbolic.slots().iter().filter(|slot| self.values[&slot.present] != 0);
                let elements = filled.map(|slot| self.value(&slot.element, element_type(ty), domain));
                Value::collection(symbolic.kind(), elements.collect_vec())
            }
        }
    }
}
