//! The steps by which a method reads and changes the object's version, and a function for each.

use passmill_framework::Name;
use passmill_ir::build::*;
use passmill_ir::low::*;
use passmill_ir::{Access, BinOp, Effect, Misuse, next_version, version_name};

#[derive(Clone, Copy)]
pub enum Step {
    CheckUsable,
    /// Takes the version at which the query began.
    CheckUnchanged,
    /// Where no query watches, the version is only ever 0 or -1.
    Begin,
    End,
    /// Gives the version, which `EndCounted` takes.
    BeginCounted,
    EndCounted,
}

pub fn version() -> Expr {
    state_var(version_name(), int_type())
}

impl Step {
    const ALL: [Step; 6] = [
        Step::CheckUsable,
        Step::CheckUnchanged,
        Step::Begin,
        Step::End,
        Step::BeginCounted,
        Step::EndCounted,
    ];

    /// The step whose function has that name.
    pub fn named(name: Name) -> Option<Step> {
        Step::ALL.into_iter().find(|step| step.text_and_serial() == (name.as_str(), name.serial()))
    }

    fn name(self) -> Name {
        let (text, serial) = self.text_and_serial();
        Name::numbered(text, serial)
    }

    fn text_and_serial(self) -> (&'static str, u32) {
        let text = match self {
            Step::CheckUsable => "checkUsable",
            Step::CheckUnchanged => "checkUnchanged",
            Step::Begin | Step::BeginCounted => "beginOp",
            Step::End | Step::EndCounted => "endOp",
        };
        (text, if let Step::Begin | Step::End = self { 2 } else { 1 })
    }

    fn takes_version(self) -> bool {
        matches!(self, Step::CheckUnchanged | Step::EndCounted)
    }

    /// The step itself, where `seen` is the version at which the method began.
    pub fn written_out(self, seen: Expr) -> Stmt {
        match self {
            Step::CheckUsable => provided(seen.op(BinOp::Lt, int(0)), refuse(Misuse::Interrupted)),
            Step::CheckUnchanged => {
                provided(version().op(BinOp::Ne, seen), refuse(Misuse::ChangedInCallback))
            }
            Step::Begin | Step::BeginCounted => assign(version(), int(-1)),
            Step::End => assign(version(), int(0)),
            Step::EndCounted => assign(version(), next_version(seen)),
        }
    }

    pub fn call(self, seen: Expr) -> Expr {
        let result = if let Step::BeginCounted = self { int_type() } else { tuple_type([]) };
        invoke(self.name(), self.takes_version().then_some(seen), result)
    }

    pub fn function(self) -> Item {
        let name = Name::new("version");
        let (given, params) = (var(name, int_type()), self.takes_version().then(|| param(name, int_type())));
        let (effect, output, body) = match self {
            Step::CheckUsable => (Effect::Reads, no_output(), self.written_out(version())),
            Step::CheckUnchanged => (Effect::Reads, no_output(), self.written_out(given)),
            Step::BeginCounted => {
                let body = bind(name, version(), block([self.written_out(given), return_(Some(given))]));
                (Effect::Writes, returns(int_type()), body)
            }
            Step::Begin | Step::End | Step::EndCounted => {
                (Effect::Writes, no_output(), self.written_out(given))
            }
        };
        function(self.name(), "".into(), Access::Private, effect, params, output, body)
    }
}
