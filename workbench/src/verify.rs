//! What `--verify-each` checks.

use passmill_framework::{Language, Raw};

/// Checks what a declaration cannot say of a program of that language, such as its types.
pub type Verifier = fn(&'static Language, Raw) -> Result<(), String>;

/// Checks forms, sorts and scopes by the declarations, and the rest by a compiler's [`Verifier`].
#[derive(Clone)]
pub struct Checks {
    verifier: Verifier,
    unscoped: Vec<&'static Language>,
}

impl Default for Checks {
    fn default() -> Checks {
        Checks::new(|_, _| Ok(()))
    }
}

impl Checks {
    /// Those of the declarations, and then the compiler's own.
    pub fn new(verifier: Verifier) -> Checks {
        Checks { verifier, unscoped: Vec::new() }
    }

    /// Leaves a language's scopes to the verifier, since it declares names in a way that no mark can say.
    pub fn except_scopes_of(mut self, language: &'static Language) -> Checks {
        self.unscoped.push(language);
        self
    }

    /// Checks a program that is to have no unbound name.
    pub fn closed(&self, language: &'static Language, program: Raw) -> Result<(), String> {
        self.with_scopes(language, program, || language.check_scopes(program))
    }

    /// Checks what a pass wrote. It is not to blame for what was wrong in its input: a name that was unbound
    /// there is a built-in or the user's mistake, and so is one that was declared twice.
    pub fn step(
        &self,
        (source, input): (&'static Language, Raw),
        (target, output): (&'static Language, Raw),
    ) -> Result<(), String> {
        self.with_scopes(target, output, || {
            target.check_scopes(output).or_else(|_| {
                let given = source.unbound_names(input);
                let was_sound = source.check_scopes_given(input, &given).is_ok();
                if was_sound { target.check_scopes_given(output, &given) } else { Ok(()) }
            })
        })
    }

    /// Checks a program as a parser may give it, whose names are still to be looked up.
    pub fn open(&self, language: &'static Language, program: Raw) -> Result<(), String> {
        self.with_scopes(language, program, || Ok(()))
    }

    fn with_scopes(
        &self,
        language: &'static Language,
        program: Raw,
        check_scopes: impl FnOnce() -> Result<(), String>,
    ) -> Result<(), String> {
        language.check_forms(program)?;
        language.check_sorts(program)?;
        if !self.unscoped.contains(&language) {
            check_scopes()?;
        }
        (self.verifier)(language, program)
    }
}
