//! Annotations, and the classes of enums, records and handles. A tuple, or a record that no client meets, is a plain tuple.

use itertools::Itertools;
use passmill_framework::emit::{Code, Pattern, words};
use passmill_framework::{Name, exists};
use passmill_ir::low::{self, *};
use passmill_ir::type_of;
use rustc_hash::FxHashSet;

use crate::emitter::objects::{Copies, dotted, hashed_types};
use crate::emitter::{Declarations, Definition, Emitter, Role};
use crate::rpython;

pub const COPIES: Copies = Copies {
    changes: |ty| matches!(ty.view(), CollectionType(..) | ArrayType(_) | DictType(..) | ContainerType(_)),
    record: assembled,
    field,
    ..rpython::objects::COPIES
};

/// Whether the type is a named tuple.
pub fn is_named(program: &Declarations, ty: Type) -> bool {
    matches!(ty.view(), RecordType(_)) && program.is_public(ty)
}

pub fn annotation(program: &Declarations, ty: Type) -> String {
    let of = |part| annotation(program, part);
    match ty.view() {
        BoolType => "bool".into(),
        ByteType | IntType | LongType => "int".into(),
        FloatType | DoubleType => "float".into(),
        StringType => "str".into(),
        NativeType(text) if ["int", "float", "str"].contains(&text.as_str()) => text.to_string(),
        NativeType(_) => "Any".into(),
        HandleType(_) => format!("{} | None", program.type_name(ty)),
        OptionType(held) => format!("{} | None", of(held)),
        CollectionType(_, element) | ArrayType(element) => {
            format!("list[{}]", self::element(program, element))
        }
        DictType(key, value) if COPIES.are_needed(key) => format!("dict[object, {}]", of(value)),
        DictType(key, value) => format!("dict[{}, {}]", of(key), of(value)),
        RecordType(_) | TupleType(_) if !is_named(program, ty) => match program.fields(ty)[..] {
            [] => "tuple[()]".into(),
            ref parts => format!("tuple[{}]", parts.iter().map(|&(_, part)| of(part)).join(", ")),
        },
        _ => program.type_name(ty).to_owned(),
    }
}

/// The null handle is rare in a collection, so a client is not made to test each element.
pub fn element(program: &Declarations, ty: Type) -> String {
    if let HandleType(_) = ty.view() { program.type_name(ty).to_owned() } else { annotation(program, ty) }
}

pub fn result(program: &Declarations, function: Definition) -> String {
    match function.output.view() {
        _ if function.role() == Role::Class => program.class.clone(),
        NoOutput => "None".into(),
        Returns(ty) => annotation(program, ty),
        Yields(ty) => format!("Iterator[{}]", element(program, ty)),
    }
}

/// A record or a tuple, from its parts.
pub fn assembled(program: &Declarations, ty: Type, parts: Vec<Code>) -> Code {
    let comma = if parts.len() == 1 { "," } else { "" };
    let tuple = format!("({}{comma})", Code::list(parts));
    Code::atom(if is_named(program, ty) {
        format!("new_record({}, {tuple})", program.type_name(ty))
    } else {
        tuple
    })
}

pub fn field(program: &Declarations, ty: Type, whole: Code, name: &str) -> Code {
    match program.fields(ty).iter().position(|(own, _)| *own == name) {
        Some(at) if !is_named(program, ty) => {
            Pattern::atom("$0[$1]").apply([whole, Code::atom(at.to_string())])
        }
        _ => dotted(program, ty, whole, name),
    }
}

/// A global that stands for a case.
pub fn case_constant(program: &Declarations, ty: Type, case: Name) -> String {
    format!("_{}__{}", program.type_name(ty), program.case_name(ty, case))
}

/// The lines that define those of them that some code uses.
pub fn case_constants(program: &Declarations, code: &str) -> String {
    let used: FxHashSet<&str> = words(code).filter(|word| word.contains("__")).collect();
    let lines = program.defined_types().flat_map(|ty| {
        let cases = if let EnumType(cases) = ty.view() { cases.to_vec() } else { Vec::new() };
        let named = cases
            .into_iter()
            .map(move |case| (case_constant(program, ty, case), program.case_name(ty, case)));
        named
            .filter(|(name, _)| used.contains(&**name))
            .map(move |(name, case)| format!("{name} = {}.{case}\n", program.type_name(ty)))
    });
    paragraph("# A global is quicker to read than a case.\n", lines)
}

/// Some lines after a gap and a comment, or nothing if there are none.
pub fn paragraph(comment: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.collect();
    if lines.is_empty() { lines } else { format!("\n\n{comment}{lines}") }
}

/// Writes the classes of the enums and the named tuples.
pub fn values(e: &mut Emitter) {
    let program = e.program;
    // Every tuple has these two methods, which a field may hide.
    let note = |name| if ["count", "index"].contains(&name) { "  # type: ignore[assignment]" } else { "" };
    for ty in program.defined_types() {
        let case = |(at, case)| format!("{} = {at}", program.case_name(ty, case));
        let field = |(name, ty)| format!("{name}: {}{}", annotation(program, ty), note(name));
        let (base, lines) = match ty.view() {
            EnumType(cases) => ("IntEnum", cases.iter().enumerate().map(case).join("\n")),
            _ if is_named(program, ty) => {
                ("NamedTuple", program.fields(ty).into_iter().map(field).join("\n"))
            }
            _ => continue,
        };
        e.page.verbatim("\n\n");
        e.line(format_args!("class {}({base}):", program.type_name(ty)));
        e.nested(|e| e.page.lines(if lines.is_empty() { "pass" } else { &lines }));
    }
}

pub fn handles(e: &mut Emitter) {
    let program = e.program;
    let is_handle = |ty: Type| matches!(ty.view(), HandleType(_));
    let number = match exists!(program.items, low { HashOf(value) => is_handle(type_of(value)) }) {
        true if hashed_types(program).into_iter().any(is_handle) => {
            "\n        self._number = next(handle_numbers)"
        }
        // No hash outlives a call, so an address will do.
        true => "\n\n    _number = property(id)",
        false => "",
    };
    for (name, val) in program.handles() {
        let copy = COPIES.of(program, val, Code::atom("self._val")).flat();
        let text = include_str!("handle.py.in").replace("$NAME", name).replace("$VAL", &e.ty(val));
        e.page.verbatim(&text.replace("$NUMBER", number).replace("$COPY", &copy));
    }
}

/// Writes the spec's other names for types.
pub fn aliases(e: &mut Emitter) {
    let program = e.program;
    let declared = program.aliases().filter(|(alias, _)| alias.serial() == 0);
    let named = declared
        .map(|(alias, ty)| (program.name(Role::Type, alias), e.ty(ty)))
        .filter(|(name, ty)| name != ty);
    let lines = paragraph("", named.map(|(name, ty)| format!("{name} = {ty}\n")));
    e.page.verbatim(&lines);
}
