//! Names that depend on a type alone, so that jobs which never meet agree on them.

use heck::ToUpperCamelCase;
use indexmap::IndexSet;
use itertools::Itertools;
use passmill_framework::{Branch, List, Map, Name, Sort, cases, collect, exists, print};
use passmill_ir::any::forms::{ItemShape, TypeShape};
use passmill_ir::any::{self, *};
use passmill_ir::{Access, held_type};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// The names that the spec gave to records, tuples and enums, and else those of the handles' `val`s.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Aliases(Map<Type, Name>);

pub fn aliases<I: Sort<Shape = ItemShape>>(program: List<I>) -> Aliases {
    let (mut declared, mut vals) = (Vec::new(), Vec::new());
    for item in of(program) {
        match item.view() {
            Alias(name, ty) if needs_name(ty) => declared.push((ty, name)),
            HandleDef(name, val) if needs_name(val) => vals.push((val, val_name(name))),
            _ => {}
        }
    }
    // Of a type's names, the first stays.
    Aliases(declared.into_iter().chain(vals).rev().collect())
}

/// Those, and for each record or tuple that no client meets, a name after the first thing that holds it.
pub fn aliases_by_job<I: Sort<Shape = ItemShape>>(program: List<I>) -> Aliases {
    let (named, program) = (aliases(program), of(program));
    let program = program
        .iter()
        .filter(|&item| exists!(item, any { RecordType(_) | TupleType(_) => true }))
        .collect_vec();
    let mut seen = IndexSet::<_, FxBuildHasher>::default();
    for &item in &program {
        cases!(item, any {
            Function { access: Access::Public | Access::Constructor, params, output, .. } => {
                seen.extend(types_in(params).into_iter().chain(types_in(output)))
            }
            Alias(name, _) if name.serial() != 0 => {}
            Alias(..) | HandleDef(..) | Extern(..) => seen.extend(types_in(item)),
            _ => {}
        })
    }
    let public: FxHashSet<Type> =
        seen.into_iter().flat_map(|ty| collect!(ty, any { Type(part) => part })).collect();
    let jobs = program.into_iter().flat_map(holders).filter_map(|(job, holder)| {
        let (ty, suffix) =
            held(holder).filter(|(ty, _)| !public.contains(ty) && !named.0.contains_key(ty))?;
        let serial = named.name_for("", &[ty]).serial();
        Some((ty, Name::numbered(&(job.to_upper_camel_case() + suffix), serial)))
    });
    let jobs = jobs.collect_vec();
    Aliases(jobs.into_iter().rev().chain(named.0.iter().map(|(ty, name)| (*ty, *name))).collect())
}

fn types_in(code: impl Branch<Lang = Lang>) -> Vec<Type> {
    collect!(code, any { stop Type(ty) => ty })
}

/// What an item declares, each in words that say what it is for, with its type.
fn holders(item: Item) -> Vec<(String, Type)> {
    let within = |owner: Name, member: Name| match member.as_str() {
        words if words.contains('_') => words.to_owned(),
        word => format!("{} {word}", owner.as_str()),
    };
    cases!(item, any {
        State(name, ty) => vec![(name.as_str().to_owned(), ty)],
        ContainerField(name, owner, _, ty) => vec![(within(owner, name), ty)],
        Alias(owner, RecordType(fields)) => {
            fields.iter().map(FieldType::view).map(|FieldType(name, ty)| (within(owner, name), ty)).collect()
        }
        _ => Vec::new(),
    })
}

/// The record or tuple that a type is or holds, and what to call it after its holder's name.
fn held(holder: Type) -> Option<(Type, &'static str)> {
    match holder.view() {
        _ if let Some(inner) = held_type(holder) => held(inner),
        OptionType(inner) => held(inner),
        RecordType(_) | TupleType(_) => Some((holder, "")),
        CollectionType(_, element) | ArrayType(element) => held(element).map(|(ty, _)| (ty, "Row")),
        _ => None,
    }
}

pub fn val_name(handle: Name) -> Name {
    Name::numbered(&format!("{}Val", handle.as_str()), handle.serial() + 1)
}

fn needs_name(ty: Type) -> bool {
    matches!(ty.view(), RecordType(_) | TupleType(_) | EnumType(_))
}

impl Aliases {
    /// What a type is called, if it is a record, a tuple or an enum.
    pub fn name_of(&self, ty: impl Sort<Shape = TypeShape>) -> Option<Name> {
        let ty = of(ty);
        needs_name(ty).then(|| self.0.get(&ty).copied().unwrap_or_else(|| self.name_for("", &[ty])))
    }

    /// `prefix` and the types' titles. Where those could be other types' too, the serial tells them apart.
    pub fn name_for<T: Branch<Shape = TypeShape>>(&self, prefix: &str, types: &[T]) -> Name {
        let types = types.iter().copied().dedup().map(of).collect_vec();
        let text = prefix.to_owned() + &types.iter().map(|&ty| title(ty, self)).join("To");
        let serial = match types[..] {
            [only] if is_built_in(only) => 1,
            _ => 2 + fingerprint(&types.iter().map(|&ty| print(ty)).join(" ")) % 1_000_000,
        };
        Name::numbered(&text, serial)
    }
}

fn is_built_in(ty: Type) -> bool {
    match ty.view() {
        CollectionType(_, element) | OptionType(element) => is_built_in(element),
        other => matches!(other, BoolType | IntType | LongType | FloatType | DoubleType | StringType),
    }
}

fn title(ty: Type, aliases: &Aliases) -> String {
    let title = |ty| title(ty, aliases);
    let camel = |name: Name| name.as_str().to_upper_camel_case();
    if let Some(&name) = aliases.0.get(&ty) {
        return camel(name);
    }
    match ty.view() {
        HandleType(name) => camel(name),
        NativeType(_) => "Native".to_owned(),
        EnumType(cases) => cases.iter().take(2).map(camel).join("Or"),
        _ if let Some(held) = held_type(ty) => title(held) + "Option",
        OptionType(held) => title(held) + "Option",
        RecordType(fields) => {
            fields.iter().take(3).map(FieldType::view).map(|FieldType(name, _)| camel(name)).join("")
                + "Record"
        }
        TupleType(parts) if parts.len() == 2 => parts.iter().map(title).join("") + "Pair",
        TupleType(parts) => parts.iter().take(3).map(title).join("") + "Tuple",
        CollectionType(kind, element) => format!("{}{kind:?}", title(element)),
        ArrayType(element) => title(element) + "Array",
        DictType(key, _) => title(key) + "Dict",
        _ => print(ty).replace("Type", ""),
    }
}

/// FNV-1a, which unlike a node's own hash is the same in every run.
fn fingerprint(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
