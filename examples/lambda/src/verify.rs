//! What `--verify-each` checks: scopes in this compiler's languages, and types too in passmill's.

use passmill::ir::surface;
use passmill_framework::{Branch, Lang, Language, List, Raw, free_names};

use crate::languages::{all, sugar};

pub fn verify(language: &'static Language, program: Raw) -> Result<(), String> {
    let mut ancestors = std::iter::successors(Some(language), |language| language.parent);
    if ancestors.any(|ancestor| ancestor == surface::Lang::LANGUAGE) {
        return passmill::passes::verify::verify(language, program);
    }
    // Until `resolve`, the name of a definition looks like a free variable.
    if language == sugar::Lang::LANGUAGE {
        return Ok(());
    }
    for item in List::<all::Item>::from_raw(program) {
        let (name, captured) = match item.view() {
            all::Def(name, _) => (name, Default::default()),
            all::Code(name, _, captured, ..) => (name, free_names(captured)),
        };
        if let Some(free) = free_names(item).difference(&captured).next() {
            return Err(format!("in `{name}`, `{free}` is not in scope"));
        }
    }
    Ok(())
}
