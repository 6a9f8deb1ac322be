//! Leaves no type variable, and only the definitions that `main` reaches. `main` comes first.

use indexmap::IndexSet;
use passmill_framework::{Diagnostic, List, Name, Pass, rewrite};

use super::infer::at_type;
use crate::languages::all;
use crate::languages::typed::{self, *};

pub fn specialize_definitions() -> Pass<Item, Item> {
    let description = "Copies each definition for each type at which it is used.";
    Pass::whole_program("specialize-definitions", description, |program: List<Item>| {
        let value_of = |name: Name| {
            program.iter().map(Item::view).find_map(|Def(own, value)| (own == name).then_some(value))
        };
        // A type that nothing decides may as well be Int.
        let decided = |value: Expr| rewrite!(value, typed { Generic(_) => int_type() });
        let main = value_of("main".into()).ok_or_else(|| vec![Diagnostic::new("there is no `main`")])?;
        let mut wanted = IndexSet::from([(Name::new("main"), all::type_of(decided(main)))]);
        let copy_name = |name: Name, at: usize| Name::numbered(name.as_str(), at as u32 + 1);
        let mut copies = Vec::new();
        while let Some(&(name, ty)) = wanted.get_index(copies.len()) {
            let value = decided(at_type(value_of(name).expect("inference found it"), ty));
            let value = rewrite!(value, typed { Instance(name, ty) => instance(copy_name(name, wanted.insert_full((name, ty)).0), ty) });
            copies.push(def(copy_name(name, copies.len()), value));
        }
        Ok(copies)
    })
}
