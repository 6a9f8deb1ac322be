//! Monte: a maker whose objects hold the state. Values are Monte's immutable lists and maps, which are
//! keys as they are, and only tables are mutable.

mod module;
mod spellings;

use heck::ToLowerCamelCase;
use passmill_framework::emit::{Code, Comments, Layout, Level, Pattern, Quotes, Runtime, Style};
use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};
use passmill_ir::low::*;
use passmill_ir::{Capabilities, Scalar};

use crate::Backend;
use crate::emitter::{
    self, Common, Declarations, Definition, Emitter, Role, Syntax, Target, is_foreign_member,
};

const MONTE: Tool = Tool {
    program: "monte",
    variable: "PASSMILL_MONTE",
    probe: &[],
    install: "Typhon, which is built from github.com/monte-language/typhon",
};
const RUN: &[Step] = &[Step::Tool(MONTE, "eval $FILE")];

/// The `monte` back end.
pub const BACKEND: Backend = Backend {
    name: SYNTAX.name,
    description: "Monte, as a module with one maker",
    // A Monte module has only the authority that it is given, and so no source of random numbers.
    capabilities: Capabilities {
        immutable_values: true,
        cursors: true,
        // `return` is an ejector, which costs Typhon as much as several calls.
        cheap_returns: false,
        keyed_hashes: false,
        dict_ops: false,
        loose_scalars: &[Scalar::Int, Scalar::Long, Scalar::Float, Scalar::Double],
        mutable_records: false,
        ..crate::ruby::BACKEND.capabilities
    },
    passes: Default::default,
    write: |items, memo| emitter::emit(&Monte, items, memo),
    toolchain: Some(Toolchain { quick: RUN, thorough: RUN }),
};

const KEYWORDS: &str = "as bind break catch continue def else escape exit exports extends finally fn for guards if
    implements import in interface let match meta method object parameter pass pragma return switch to try var via
    when while";

/// What every object answers.
const MIRANDA_METHODS: &str =
    "_conformTo _getAllegedInterface _printOn _respondsTo _sealedDispatch _uncall _whenMoreResolved";

/// The syntax of Monte.
pub const SYNTAX: Syntax = Syntax {
    name: "monte",
    // Typhon refuses a name that hides one of its safe scope.
    reserved: "true false null throw eval traceln astBuilder astEval typhonAstBuilder typhonAstEval promiseAllFulfilled
        safeScope M Ref Any Binding Bool Bytes Char DeepFrozen Double Empty FinalSlot Infinity Int List Map NaN Near
        NullOk Pair Same Selfless Set Str SubrangeGuard Transparent Tuple VarSlot Void Vow
        UTF8 Handle LazySlot functions handle hashed helpers hashHandle initialize input main printed readLong self stdio",
    is_reserved: |word| KEYWORDS.split_whitespace().any(|keyword| keyword.eq_ignore_ascii_case(word)),
    runtime: Runtime { marker: "#:", text: include_str!("runtime.mt") },
    layout: Layout { indent: "    ", style: Style::OperatorsLast, ..Layout::FILLED },
    quotes: Quotes { special: "", escape: |c| format!("\\U{:08x}", u32::from(c)) },
    comments: Comments::HASHED,
    branches: ["if ($0):", "else if ($0):", "else:"],
    end: "",
    nothing: "null",
    unused: "",
};

/// Monte as a target.
pub struct Monte;

impl Target for Monte {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    /// A variable must not hide a maker.
    fn name(&self, role: Role, name: &str) -> String {
        let is_restyled = matches!(role, Role::State | Role::Helper | Role::Function);
        let name = Common.name(role, &if is_restyled { name.to_lower_camel_case() } else { name.to_owned() });
        if matches!(role, Role::Local | Role::State) && name.starts_with("make") { name + "_" } else { name }
    }

    fn receiver(&self) -> Option<&'static str> {
        Some("self")
    }

    fn keeps_underscores(&self, role: Role, _: &str) -> bool {
        role == Role::Method
    }

    fn own_namespace(&self, role: Role) -> Option<&'static str> {
        (role == Role::Method).then_some(MIRANDA_METHODS)
    }

    fn methods_hide_runtime(&self) -> bool {
        false
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        spellings::expr(program, expr).unwrap_or_else(|| Common.expr_spelling(program, expr))
    }

    fn stmt_spelling(&self, program: &Declarations, stmt: Stmt) -> &'static str {
        match program.walked(stmt) {
            Some(_) => "for $N in ($0.$C($*)):\n$B",
            None => spellings::stmt(stmt).unwrap_or_else(|| Common.stmt_spelling(program, stmt)),
        }
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        spellings::named(e, expr).unwrap_or_else(|| Common.expr(e, expr))
    }

    /// A line can break only inside brackets.
    fn stored(&self, e: &mut Emitter, expr: Expr) -> Code {
        e.expr(expr).at(Level::MAX)
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        match stmt.view() {
            Assign(place, value) if let Deref(handle, _) = place.view() => {
                let line = Pattern::statement("$0.writeVal($1)").apply([e.expr(handle), e.expr(value)]);
                e.line(line);
            }
            // `a[i] := x` also keeps `x` as its value, and takes twice as long.
            Assign(place, value) if let Element(array, at) = place.view() => {
                let line =
                    Pattern::statement("$0.put($1, $2)").apply([e.stored(array), e.expr(at), e.expr(value)]);
                e.line(line);
            }
            // Another object's variable is set by a method of its name.
            Assign(place, _) | InsertAt(place, ..) | DeleteAt(place, _) if is_foreign_member(place) => {
                let (container, field) =
                    (e.spell(Pattern::atom("$0"), place), e.spell(Pattern::atom("$N"), place));
                let value = spellings::stmt(stmt)
                    .and_then(|line| line.strip_prefix("$0 := "))
                    .expect("an assignment");
                e.spell_stmt(&format!("{}.{field}({value})", container.flat()), stmt);
            }
            // A string that starts a method would be its documentation.
            Perform(value) if let Str(_) | EnumCase(..) = value.view() => e.spell_stmt("($0)", stmt),
            Perform(value) => {
                let line = e.stored(value);
                e.line(line);
            }
            _ => Common.stmt(e, stmt),
        }
    }

    fn function(&self, e: &mut Emitter, function: Definition) {
        module::function(e, function);
    }

    fn file(&self, e: &mut Emitter) -> Emitted {
        module::file(e)
    }
}
