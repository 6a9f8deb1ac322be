//! What targets share whose objects a client can copy or save.

use itertools::Itertools;
use passmill_framework::emit::{Code, Pattern};
use passmill_framework::{Name, collect, exists, origin, rewrite};
use passmill_ir::analysis::{IndexedVals, callees, reachable};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, direct_parts, element_type, type_of};

use super::{Declarations, Definition, Emitter, Role};

/// How a target spells a copy of `$0`.
pub struct Copies {
    /// Whether a type must be copied, whatever its parts are.
    pub changes: fn(Type) -> bool,
    /// Of a value of such a type, if it has no parts or they can be shared. Of an optional, `$1` is the copy of what it holds;
    /// for a target that must first open it, `$3` is that copy of a variable `$2`.
    pub shallow: fn(Type) -> Pattern<'static>,
    /// Of a collection or an array, with `$2` for each element `$1`.
    pub each: Pattern<'static>,
    /// Of a record or a tuple, from the copies of its fields.
    pub record: fn(&Declarations, Type, Vec<Code>) -> Code,
    /// A field of a record or a tuple.
    pub field: fn(&Declarations, Type, Code, &str) -> Code,
}

impl Copies {
    /// Whether a copy of a value is anything but the value.
    pub fn are_needed(&self, ty: Type) -> bool {
        exists!(ty, low { Type(part) => (self.changes)(part) })
    }

    /// A value that shares with this one nothing but handles, Natives and what cannot change.
    pub fn of(&self, program: &Declarations, ty: Type, value: Code) -> Code {
        self.nested(program, ty, value, 1)
    }

    /// Writes statements that replace each field of the class, or of a container, by such a value.
    pub fn replace_fields(&self, e: &mut Emitter, owner: Option<Name>) {
        for field in e.program.fields_of(owner).into_iter().filter(|&field| self.are_needed(type_of(field))) {
            let own = e.expr(field);
            e.line(format_args!("{own} = {}", self.of(e.program, type_of(field), own.clone())));
        }
    }

    fn nested(&self, program: &Declarations, ty: Type, value: Code, depth: usize) -> Code {
        match ty.view() {
            _ if !self.are_needed(ty) => value,
            RecordType(_) | TupleType(_) => {
                let copy = |(name, own)| {
                    self.nested(program, own, (self.field)(program, ty, value.clone(), name), depth)
                };
                (self.record)(program, ty, program.fields(ty).into_iter().map(copy).collect())
            }
            CollectionType(_, element) | ArrayType(element) if self.are_needed(element) => {
                let item = Code::atom(format!("_{depth}_item"));
                self.each.apply([value, item.clone(), self.nested(program, element, item, depth + 1)])
            }
            OptionType(held) => {
                let item = Code::atom(format!("_{depth}_item"));
                let [direct, opened] =
                    [&value, &item].map(|own| self.nested(program, held, own.clone(), depth + 1));
                (self.shallow)(ty).apply([value, direct, item, opened])
            }
            _ => (self.shallow)(ty).apply([value]),
        }
    }
}

/// `$0.field`
pub fn dotted(_: &Declarations, _: Type, whole: Code, field: &str) -> Code {
    Pattern::atom("$0.$1").apply([whole, Code::atom(field)])
}

/// A number that changes with the lines of code, and is the same on every machine.
pub fn fingerprint<'a>(code: impl IntoIterator<Item = &'a str>) -> i64 {
    let step = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let add = |hash: u64, line: &str| {
        let (text, _) = origin::unmarked(line);
        let (words, rest) = text.as_bytes().as_chunks();
        let hash = words.iter().map(|&word| u64::from_le_bytes(word)).fold(hash, step);
        step(hash, rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)))
    };
    code.into_iter().fold(0, add).cast_signed()
}

/// The types whose hashes, by the target's own function, may stay in an object. None can leave a function that needs
/// no object and gives no integer.
pub fn hashed_types(program: &Declarations) -> Vec<Type> {
    let functions = program.items.iter().filter_map(Definition::of);
    let methods = functions.filter(|function| function.role() != Role::Function);
    let passes_on = |name: &Name| exists!(program.function(*name).output, low { IntType | LongType => true });
    let called =
        |body: Stmt| callees(body).into_iter().filter(passes_on).map(|name| program.function(name).body);
    let bodies = reachable(methods.map(|method| method.body), called);
    bodies
        .into_iter()
        .flat_map(|body| collect!(body, low { HashOf(value) => type_of(value) }))
        .unique()
        .collect()
}

/// Yields each handle in a value, and each part that has one of those types.
pub fn yield_hashed(value: Expr, hashed: &[Type]) -> Stmt {
    let ty = type_of(value);
    match (ty.view(), direct_parts(value)) {
        _ if !exists!(ty, low { Type(part) => hashed.contains(&part) || matches!(part.view(), HandleType(_)) }) => {
            block([])
        }
        (_, Some(parts)) => block(parts.into_iter().map(|part| yield_hashed(part, hashed))),
        (OptionType(_), _) => if_(is_present(value), yield_hashed(contents(value), hashed), block([])),
        // A dict of the target's is built again when it is loaded.
        (DictType(..), _) => block([]),
        (CollectionType(..) | ArrayType(_), _) => {
            let item = Name::new("item");
            for_each(item, value, yield_hashed(var(item, element_type(ty)), hashed))
        }
        _ => yield_(value),
    }
}

impl Declarations {
    /// Whether an op writes a `val` that an index reads, so that two objects cannot share handles.
    pub fn writes_indexed_vals(&self) -> bool {
        // Holding a handle rewrites its `val`, but as it was.
        let without_holds = rewrite!(self.items, low {
            before Function(name, doc, Access::Private, effect, params, output, body) if exists!(body, low { Hold(_) => true }) => {
                function(name, doc, Access::Private, effect, params, output, block([]))
            }
            before Item(item) => item,
        });
        IndexedVals::of(without_holds).are_written
    }

    /// The `val` of a handle in that variable, for each handle type.
    pub fn vals_of(&self, handle: Name) -> impl Iterator<Item = (&str, Expr)> {
        self.items.iter().filter_map(move |item| {
            let HandleDef(name, val) = item.view() else { return None };
            Some((self.name(Role::Type, name), deref(var(handle, handle_type(name)), val)))
        })
    }
}

impl Emitter<'_> {
    /// A number that changes with the class's code, in a target whose comments start with `#`.
    pub fn code_version(&self) -> i64 {
        let program = self.program;
        let fields = program.items.iter().filter_map(|item| match item.view() {
            State(name, _) | ContainerField(name, ..) => Some(program.name(Role::State, name)),
            Container(name, _) => Some(program.name(Role::Type, name)),
            _ => None,
        });
        let constants = program.constants().map(|(_, constant)| format!("{constant:?}")).collect::<String>();
        let functions = self.written.iter().filter(|(function, _)| function.access != Access::Driver);
        let code = functions.map(|(_, text)| &**text).chain(fields).chain([&*constants, program.header]);
        fingerprint(code.flat_map(str::lines).filter(|line| !line.trim_start().starts_with('#')))
    }
}
