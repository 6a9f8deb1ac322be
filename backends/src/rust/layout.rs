//! Each part of the state is a struct of its own, so that a method of one can be lent what is in another.

use heck::{ToSnakeCase, ToUpperCamelCase};
use passmill_framework::Name;
use passmill_framework::emit::Names;
use passmill_ir::analysis::Parts;
use passmill_ir::low::*;
use rustc_hash::FxHashMap;

use super::SYNTAX;
use crate::emitter::{Common, Declarations, Role, Target};

/// The names of the parts, and of the state and functions in the struct that each belongs to.
#[derive(Default)]
pub struct Paths {
    pub parts: Vec<Part>,
    pub fields: FxHashMap<Name, String>,
    pub methods: FxHashMap<Name, String>,
}

pub struct Part {
    /// The class's field that holds it.
    pub field: String,
    /// Its struct.
    pub name: String,
}

impl Paths {
    pub fn new(program: &Declarations, parts: &Parts) -> Paths {
        let namespace = Names::new(SYNTAX.reserved.split_ascii_whitespace(), SYNTAX.is_reserved);
        let (mut paths, mut outer, mut types) = (Paths::default(), namespace.clone(), namespace.clone());
        let mut members = vec![Vec::new(); parts.states.len()];
        types.reserve(SYNTAX.runtime.names());
        types.claim(&program.class);
        for item in program.items {
            match item.view() {
                Alias(name, _) | HandleDef(name, _) => drop(types.claim(program.name(Role::Type, name))),
                State(name, _) => match parts.of_state(name) {
                    Some(part) => members[part].push((Role::State, name)),
                    None => drop(paths.fields.insert(name, outer.claim(&snake(name)))),
                },
                Function(name, ..) if let Some(part) = parts.of_function(name) => {
                    members[part].push((Role::Helper, name));
                }
                _ => {}
            }
        }
        for members in members {
            let names: Vec<String> = members.iter().map(|&(_, name)| snake(name)).collect();
            let prefix = common_prefix(&names);
            let title = if prefix.is_empty() { &names[0] } else { prefix.trim_end_matches('_') };
            paths
                .parts
                .push(Part { field: outer.claim(title), name: types.claim(&title.to_upper_camel_case()) });
            let (mut fields, mut methods) = (namespace.clone(), namespace.clone());
            for (&(role, member), name) in members.iter().zip(&names) {
                match role {
                    Role::State => paths.fields.insert(member, fields.claim(&name[prefix.len()..])),
                    _ => paths.methods.insert(member, methods.claim(&name[prefix.len()..])),
                };
            }
        }
        paths
    }
}

fn snake(name: Name) -> String {
    Common.name(Role::Local, name.as_str()).to_snake_case()
}

/// The whole words with which all the names start.
fn common_prefix(names: &[String]) -> &str {
    let prefixes = names[0].rmatch_indices('_').map(|(at, _)| &names[0][..=at]);
    prefixes.into_iter().find(|prefix| names.iter().all(|name| name.starts_with(prefix))).unwrap_or("")
}
