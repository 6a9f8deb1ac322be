//! What a back end tells the walk, and the state of the walk that it is shown.

use std::sync::Arc;

use passmill_framework::emit::{Code, Comments, Layout, Page, Pattern, Quotes, Runtime, Scopes};
use passmill_framework::registry::Emitted;
use passmill_framework::{List, Name};
use passmill_ir::low::*;

use super::{Declarations, Definition, Role, is_own_member, receiver};

/// The fixed facts of a target's text.
#[derive(Clone, Copy)]
pub struct Syntax {
    /// The back end's name, by which an extern chooses its text.
    pub name: &'static str,
    /// Keywords, and the library names that generated code uses, with white space between.
    pub reserved: &'static str,
    /// Whether a word that is not listed is reserved too.
    pub is_reserved: fn(&str) -> bool,
    /// Helpers written in the target. Only a method may take the name of one.
    pub runtime: Runtime,
    /// Indentation.
    pub layout: Layout,
    /// String literals.
    pub quotes: Quotes,
    /// Comments.
    pub comments: Comments,
    /// The lines of an `If`: its first, one for each `If` in an else branch, and the one before the last branch.
    pub branches: [&'static str; 3],
    /// The line that closes an `If`, if there is one.
    pub end: &'static str,
    /// The line that stands for an empty block, if one must.
    pub nothing: &'static str,
    /// What `$U` is when a variable is never read.
    pub unused: &'static str,
}

/// A target language. Each method defaults to that of [`Target::base`], so a back end can extend another
/// by naming it there and overriding single methods.
///
/// Most forms need only a spelling, a [`Pattern`] with these holes:
///
/// | hole | is |
/// |---|---|
/// | `$0`, `$1`, `$2` | the form's expressions, in order |
/// | `$*` | its arguments or parts, with commas; the receiver of a container's method is `$0` instead |
/// | `$N` | the name that it declares or refers to; a literal's text; an extern's call |
/// | `$T` | its type: of the expression, of the variable declared, or else of `$0` |
/// | `$S` | the type of `$0`, in an expression |
/// | `$E`, `$Z` | the element type of `$T`, and that type's default |
/// | `$U` | [`Syntax::unused`], if the variable declared is never read |
/// | `$V` | a new local name |
/// | `$C` | the callback of the function; in a `Receive`, the method |
/// | `$B` | alone on a line of a statement: its body, nested. With no such line, the body follows. |
pub trait Target {
    /// The target that this one extends.
    fn base(&self) -> &dyn Target {
        &Common
    }

    /// Its fixed facts.
    fn syntax(&self) -> &'static Syntax {
        self.base().syntax()
    }

    /// What it has learnt from the bodies of functions. When that changes, all are written again.
    fn facts(&self) -> String {
        self.base().facts()
    }

    /// A name in the target's style. The walk then makes it legal and unique.
    fn name(&self, role: Role, name: &str) -> String {
        self.base().name(role, name)
    }

    /// Likewise, for a field or a method of a container, which shares no namespace with the API.
    fn member_name(&self, role: Role, name: &str) -> String {
        self.name(role, name)
    }

    /// Whether a name of the API that starts with underscores can stay as it is.
    fn keeps_underscores(&self, role: Role, name: &str) -> bool {
        self.base().keeps_underscores(role, name)
    }

    /// If methods, fields, state, an enum's cases or (as `Helper`) a container's members clash with nothing else,
    /// the words that they cannot be, in place of [`Syntax::reserved`].
    fn own_namespace(&self, role: Role) -> Option<&'static str> {
        self.base().own_namespace(role)
    }

    /// Whether a method would hide a function of the runtime, which then gets another name. The walk rewords
    /// spellings to match; other text needs [`Declarations::reworded`].
    fn methods_hide_runtime(&self) -> bool {
        self.base().methods_hide_runtime()
    }

    /// What a container's method calls its own container, such as `self`. It must be a reserved word. With none,
    /// as in C++, the method names its members alone.
    fn receiver(&self) -> Option<&'static str> {
        self.base().receiver()
    }

    /// Whether a container's fields and methods lie outside its type, so that each needs a name that is unique
    /// in the file: the container's, and then its own.
    fn qualifies_members(&self) -> bool {
        self.base().qualifies_members()
    }

    /// With `cursors`: what follows a query's name in that of its [`Lazy`](super::Lazy) form, unless that is an overload.
    fn lazy_suffix(&self) -> Option<&'static str> {
        self.base().lazy_suffix()
    }

    /// The text of an extern, if it has one for this target.
    fn extern_text(&self, spellings: List<Spelling>) -> Option<&'static str> {
        text_for(self.syntax().name, spellings)
    }

    /// Spells a type. [`Declarations::type_name`] knows those that have names.
    fn ty(&self, e: &Emitter, ty: Type) -> String {
        self.base().ty(e, ty)
    }

    /// The spelling of an expression's outermost form. This is the precedence table too.
    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        self.base().expr_spelling(program, expr)
    }

    /// The lines of a statement other than a `Block` or an `If`.
    fn stmt_spelling(&self, program: &Declarations, stmt: Stmt) -> &'static str {
        self.base().stmt_spelling(program, stmt)
    }

    /// An expression, where a spelling is not enough. It may write lines first.
    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        self.base().expr(e, expr)
    }

    /// An expression whose value is kept: assigned, inserted, returned, or made part of another.
    fn stored(&self, e: &mut Emitter, expr: Expr) -> Code {
        self.base().stored(e, expr)
    }

    /// An expression that is passed to a function or an extern.
    fn argument(&self, e: &mut Emitter, expr: Expr) -> Code {
        self.base().argument(e, expr)
    }

    /// The test of an `If`.
    fn condition(&self, e: &mut Emitter, test: Expr) -> Code {
        self.base().condition(e, test)
    }

    /// Writes a statement, where a spelling is not enough.
    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        self.base().stmt(e, stmt);
    }

    /// Writes a function, around [`Emitter::body`]. The text may depend on no other function's body.
    fn function(&self, e: &mut Emitter, function: Definition) {
        self.base().function(e, function);
    }

    /// Writes the file, around [`Emitter::state`] and [`Emitter::functions`].
    fn file(&self, e: &mut Emitter) -> Emitted {
        self.base().file(e)
    }
}

/// The state of the walk. Its methods dispatch to the outermost target, so a base's call its overrides.
pub struct Emitter<'a> {
    /// The target.
    pub target: &'a dyn Target,
    /// Its syntax.
    pub syntax: &'static Syntax,
    /// What the program declares, and under which names.
    pub program: &'a Declarations,
    /// What is written so far.
    pub page: Page,
    /// The local names.
    pub locals: Scopes<'a>,
    /// The function being written.
    pub function: Option<Definition>,
    /// While the file is being written, every function and its text.
    pub written: Vec<(Definition, Arc<str>)>,
    /// The name of the callback, in a function that yields.
    pub callback: String,
    /// Whether the literal that is being spelled is a mask.
    pub(super) in_hex: bool,
}

/// An extern's text for a back end: its own, or else the one for all.
fn text_for(backend: &str, spellings: List<Spelling>) -> Option<&'static str> {
    let text_of = |wanted: Option<&str>| {
        spellings
            .iter()
            .map(Spelling::view)
            .find_map(|Spelling(name, text)| (name.map(Name::as_str) == wanted).then_some(text))
    };
    text_of(Some(backend)).or_else(|| text_of(None)).map(|text| text.as_str())
}

/// The base of every target: it fills in spellings, and has those on which most languages agree.
pub struct Common;

impl Target for Common {
    fn syntax(&self) -> &'static Syntax {
        missing("syntax")
    }

    fn facts(&self) -> String {
        String::new()
    }

    /// Many targets give a meaning to leading underscores, so they go, but for that of a field such as `_0`.
    fn name(&self, role: Role, name: &str) -> String {
        let is_part =
            role == Role::Field && name.strip_prefix('_').is_some_and(|at| at.parse::<u32>().is_ok());
        match name.trim_start_matches('_') {
            _ if is_part => name.to_owned(),
            rest if rest.is_empty() || rest.starts_with(|c: char| c.is_ascii_digit()) => format!("x{rest}"),
            rest => rest.to_owned(),
        }
    }

    /// C and Python give a meaning to two, and C to one before a capital.
    fn keeps_underscores(&self, role: Role, name: &str) -> bool {
        matches!(role, Role::Method | Role::Field) && name[1..].starts_with(|c: char| c.is_ascii_lowercase())
    }

    fn own_namespace(&self, _: Role) -> Option<&'static str> {
        None
    }

    fn methods_hide_runtime(&self) -> bool {
        true
    }

    fn receiver(&self) -> Option<&'static str> {
        None
    }

    fn qualifies_members(&self) -> bool {
        false
    }

    fn lazy_suffix(&self) -> Option<&'static str> {
        None
    }

    fn ty(&self, e: &Emitter, ty: Type) -> String {
        match ty.view() {
            NativeType(text) => text.to_string(),
            _ => e.program.type_name(ty).to_owned(),
        }
    }

    fn expr_spelling(&self, program: &Declarations, expr: Expr) -> Pattern<'static> {
        let is_implicit = || program.receiver.is_none() && is_own_member(expr);
        Pattern::atom(match expr.view() {
            Var(..) | StateVar(..) | EnumCase(..) | NamedConstant(..) | CallExtern(..) => "$N",
            FieldOf(..) if is_implicit() => "$N",
            Invoke(..) if receiver(expr).is_some() && !is_implicit() => "$0.$N($*)",
            Bool(_) | Int(_) | Long(_) | Float(_) | Double(_) | Str(_) => "$N",
            MakeTuple(_) | MakeRecord(_) | Construct(_) => "$T($*)",
            GetPart(..) | GetField(..) | FieldOf(..) => "$0.$N",
            Deref(..) => "$0.val",
            Element(..) => "$0[$1]",
            Invoke(..) => "$N($*)",
            CallMethod(..) => "$0.$N($*)",
            Take(_) | Widen(_) => "$0",
            _ => unspelled(expr),
        })
    }

    fn stmt_spelling(&self, _: &Declarations, stmt: Stmt) -> &'static str {
        match stmt.view() {
            Bind(..) | Declare(..) => "$N = $0",
            Assign(..) => "$0 = $1",
            DictSet(..) => "$0[$1] = $2",
            Break => "break",
            Return(None) => "return",
            Return(Some(_)) => "return $0",
            Perform(_) => "$0",
            _ => unspelled(stmt),
        }
    }

    fn expr(&self, e: &mut Emitter, expr: Expr) -> Code {
        e.spell(e.target.expr_spelling(e.program, expr), expr)
    }

    fn stored(&self, e: &mut Emitter, expr: Expr) -> Code {
        e.expr(expr)
    }

    fn argument(&self, e: &mut Emitter, expr: Expr) -> Code {
        e.expr(expr)
    }

    fn condition(&self, e: &mut Emitter, test: Expr) -> Code {
        e.expr(test)
    }

    fn stmt(&self, e: &mut Emitter, stmt: Stmt) {
        match stmt.view() {
            Block(stmts) => stmts.iter().for_each(|stmt| e.stmt(stmt)),
            If(test, yes, no) => e.branches(test, yes, no),
            _ => e.spell_stmt(e.target.stmt_spelling(e.program, stmt), stmt),
        }
    }

    fn function(&self, _: &mut Emitter, _: Definition) {
        missing("way to write a function")
    }

    fn file(&self, _: &mut Emitter) -> Emitted {
        missing("way to write a file")
    }
}

/// What a back end does with any form that it has no case for. [`Backend::emit`](crate::Backend::emit) has refused
/// those that its capabilities rule out, so only a mistake in the back end leads here.
pub fn unspelled(form: impl std::fmt::Debug) -> ! {
    missing(format_args!("spelling of {form:?}"))
}

fn missing(what: impl std::fmt::Display) -> ! {
    panic!("the back end has no {what}")
}
