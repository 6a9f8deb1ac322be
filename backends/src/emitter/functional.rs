//! What targets share that apply functions by juxtaposition, and have labels in place of loops.

use passmill_framework::emit::{Code, Level, Pattern};
use passmill_framework::{List, Name, exists, uses};
use passmill_ir::low::{self, *};
use passmill_ir::type_of;

use super::{Definition, Emitter, Parameter, Role};

/// The level of `f x`, above every operator.
pub const APPLICATION: Level = 10;

/// A spelling that is an application.
pub const fn call(text: &'static str) -> Pattern<'static> {
    Pattern::operator(APPLICATION, text)
}

/// Whether the expression is an array, rather than a collection.
pub fn is_array(whole: Expr) -> bool {
    matches!(type_of(whole).view(), ArrayType(_))
}

/// `function a b`
pub fn applied(function: impl Into<String>, arguments: impl IntoIterator<Item = Code>) -> Code {
    arguments.into_iter().fold(Code::atom(function), |partial, argument| {
        Pattern::left(APPLICATION, "$0 $1").apply([partial, argument])
    })
}

/// A number, which takes brackets wherever a sign could be read as a subtraction.
pub fn is_negative(expr: Expr) -> bool {
    match expr.view() {
        Int(value) => value < 0,
        Long(value) => value < 0,
        Float(value) => value.is_sign_negative(),
        Double(value) => value.is_sign_negative(),
        _ => false,
    }
}

/// A `Label`, as the target names it.
pub struct LocalFunction {
    /// Its name.
    pub name: String,
    /// Its parameters.
    pub params: Vec<Parameter>,
    /// Whether it jumps to itself.
    pub is_recursive: bool,
    /// Its body, for `page.verbatim`.
    pub body: String,
}

impl Emitter<'_> {
    /// Brings a label into scope, and writes its body aside, `indent` levels deeper.
    pub fn local_function(
        &mut self,
        label: Name,
        params: List<Param>,
        body: Stmt,
        indent: usize,
    ) -> LocalFunction {
        let name = self.declare(label);
        let (opened, params) = (self.locals.open(), params.iter().map(Param::view));
        let names: Vec<String> = params.clone().map(|Param(name, _)| self.declare(name)).collect();
        self.page.depth += indent;
        let text = self.aside(|e| e.stmt(body));
        self.page.depth -= indent;
        let parameter = |(Param(source, ty), name)| Parameter { name, ty, used: self.locals.unbind(source) };
        let params = params.zip(names).map(parameter).collect();
        self.locals.close(opened);
        LocalFunction {
            name,
            params,
            is_recursive: exists!(body, low { Jump(to, _) => to == label }),
            body: text,
        }
    }

    /// The name of a label that is in scope.
    pub fn label_name(&mut self, label: Name) -> String {
        self.locals.mention(label).unwrap_or_else(|| panic!("`{label}` is not in scope")).to_owned()
    }

    /// The name of a function. `constructors` are without and with state.
    pub fn name_of(&self, function: Definition, constructors: [&str; 2]) -> String {
        let is_constructor = function.role() == Role::Class;
        if is_constructor { constructors[1] } else { self.program.function_name(function.name) }.to_owned()
    }

    /// The name and the arguments of a call, the object first. `constructors` are without and with state.
    pub fn call_parts(&mut self, call: Expr, constructors: [&str; 2]) -> Option<(String, Vec<Code>)> {
        let program = self.program;
        let (name, object, arguments) = match call.view() {
            Invoke(name, arguments, _) => {
                let is_method = program.function(name).takes_object();
                (program.function_name(name), is_method.then(|| Code::atom("self")), arguments)
            }
            CallMethod(object, name, arguments, _) => {
                (program.function_name(name), Some(self.expr(object)), arguments)
            }
            Construct(arguments) => (constructors[usize::from(!arguments.is_empty())], None, arguments),
            Zero(ty) if ty == object_type() => (constructors[0], None, [].into()),
            _ => return None,
        };
        Some((
            name.to_owned(),
            object.into_iter().chain(arguments.iter().map(|argument| self.expr(argument))).collect(),
        ))
    }

    /// Whether the current function's body touches its object, or its container.
    pub fn uses_object(&self, function: Definition) -> bool {
        if let Some(receiver) = function.receiver {
            return uses(function.body, receiver) > 0;
        }
        exists!(function.body, low { StateVar(..) => true, Invoke(name, ..) => self.program.function(name).takes_object() })
    }

    /// The name to give the callback, which is marked if it is never called.
    pub fn callback_name(&self, function: Definition) -> String {
        let is_called = exists!(function.body, low { Yield(_) => true });
        format!("{}{}", if is_called { "" } else { self.syntax.unused }, self.callback)
    }

    /// A parameter's name, which is marked if it is never read.
    pub fn parameter_name(&self, parameter: &Parameter) -> String {
        format!("{}{}", if parameter.used { "" } else { self.syntax.unused }, parameter.name)
    }
}

/// The name with its first letter in that case.
pub fn with_initial(mut name: String, upper: bool) -> String {
    if upper {
        name[..1].make_ascii_uppercase()
    } else {
        name[..1].make_ascii_lowercase()
    }
    name
}
