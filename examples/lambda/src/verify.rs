//! What `--verify-each` checks beyond the declarations: captured variables, and types in passmill's languages.

use passmill_framework::{Branch, Lang, Language, List, Raw, free_names};
use passmill_ir::surface;
use passmill_workbench::Checks;

use crate::languages::lifted;

pub fn checks() -> Checks {
    Checks::new(verify).except_scopes_of(lifted::Lang::LANGUAGE)
}

pub fn is_passmills(language: &'static Language) -> bool {
    std::iter::successors(Some(language), |language| language.parent)
        .any(|ancestor| ancestor == surface::Lang::LANGUAGE)
}

fn verify(language: &'static Language, program: Raw) -> Result<(), String> {
    if is_passmills(language) {
        return passmill_ir::verify::verify(language, program);
    } else if language != lifted::Lang::LANGUAGE {
        return Ok(());
    }
    for item in List::<lifted::Item>::from_raw(program) {
        let (name, captured) = match item.view() {
            lifted::Def(name, _) => (name, Default::default()),
            lifted::Code(name, _, captured, ..) => (name, free_names(captured)),
        };
        if let Some(free) = free_names(item).difference(&captured).next() {
            return Err(format!("in `{name}`, `{free}` is not in scope"));
        }
    }
    Ok(())
}
