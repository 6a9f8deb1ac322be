//! Takes a class in `loops`, and adds a program that replays a trace on it, as a client would.
//!
//! The trace comes on standard input, as `wire` describes, so the program holds only its strings.
//!
//! ```text
//! query size() -> Int   =>   main() { object = Construct(); for each call { if method == 0 { write(object.size()) } } }
//! ```

mod pools;
mod values;

use indexmap::{IndexMap, IndexSet};
use passmill_framework::{List, Name, Pass, Text, fresh};
use passmill_ir::loops::*;
use passmill_ir::{Access, BinOp, Effect};

use super::Trace;
use passmill_ir::build::{binding, provided};

/// What the driver needs to know of a trace. The positions of names are those on the wire.
struct Plan {
    handle_types: Vec<Name>,
    methods: IndexSet<Name>,
    uses_constructor: bool,
    strings: Vec<Text>,
    end_mark: Text,
}

impl Trace {
    /// The pass that adds the program which reads [`Trace::encode`] and prints what [`Trace::decode`] reads.
    pub fn driver(&self) -> Pass<Item, Item> {
        let plan = Plan {
            handle_types: self.interface.handle_types.keys().copied().collect(),
            methods: self.interface.methods.keys().copied().collect(),
            uses_constructor: self.init.is_some(),
            strings: self.strings().iter().map(|text| Text::new(text)).collect(),
            end_mark: Text::new(&self.end_mark()),
        };
        Pass::whole_program("add-driver", "Adds a program that replays a trace.", move |class: List<Item>| {
            let mut driver = Driver { plan: &plan, class, functions: IndexMap::new() };
            let main = driver.main();
            Ok(class.iter().chain(driver.functions.into_values()).chain([main]))
        })
    }
}

struct Driver<'a> {
    plan: &'a Plan,
    class: List<Item>,
    /// The helpers, by what each does and to what.
    functions: IndexMap<(&'static str, Expr), Item>,
}

impl Driver<'_> {
    fn main(&mut self) -> Item {
        let functions = self.class.iter().filter_map(|item| match item.view() {
            Function(name, _, access, _, parameters, output, _) => Some((name, access, parameters, output)),
            _ => None,
        });
        let (object, method) = (fresh("object"), fresh("method"));
        let mut constructor = List::from([]);
        let mut cases = Vec::new();
        for (name, access, parameters, output) in functions {
            match (access, self.plan.methods.get_index_of(&name)) {
                (Access::Constructor, _) if self.plan.uses_constructor => constructor = parameters,
                (Access::Public, Some(position)) => {
                    let call = self.call(var(object, object_type()), name, parameters, output);
                    cases.push(provided(
                        binary(BinOp::Eq, var(method, int_type()), int(position as i32)),
                        call,
                    ));
                }
                _ => {}
            }
        }
        let calls = self.repeat(|this| bind(method, this.read(int_type()), block(cases)));
        let replay =
            self.read_all(types_of(constructor), |_, state| declare(object, construct(state), calls));

        let body = self.with_pools(replay);
        function(Name::numbered("main", 1), "".into(), Access::Driver, Effect::Writes, [], no_output(), body)
    }

    fn call(&mut self, object: Expr, method: Name, parameters: List<Param>, output: Output) -> Stmt {
        self.read_all(types_of(parameters), |this, arguments| match output.view() {
            NoOutput => perform(call_method(object, method, arguments, tuple_type([]))),
            Returns(ty) => {
                named("answer", call_method(object, method, arguments, ty), |answer| this.write(answer))
            }
            Yields(ty) => {
                this.write_each(ty, |name, body| receive(object, method, arguments, param(name, ty), body))
            }
        })
    }

    /// A call of a helper, which is written the first time. Each argument is paired with its parameter.
    fn helper(
        &mut self,
        key: (&'static str, Expr),
        arguments: Vec<(Expr, Expr)>,
        result: Option<Type>,
        body: impl FnOnce(&mut Self) -> Stmt,
    ) -> Expr {
        let name = |position: usize| Name::numbered(&format!("driver_{}", key.0), position as u32 + 1);
        if !self.functions.contains_key(&key) {
            let parameters = arguments.iter().filter_map(|(parameter, _)| match parameter.view() {
                Var(name, ty) => Some(param(name, ty)),
                _ => None,
            });
            let (body, output) = (body(self), result.map_or(no_output(), returns));
            let helper = function(
                name(self.functions.len()),
                "".into(),
                Access::Driver,
                Effect::Writes,
                parameters,
                output,
                body,
            );
            self.functions.insert(key, helper);
        }
        let name = name(self.functions.get_index_of(&key).unwrap_or_default());
        invoke(name, arguments.into_iter().map(|(_, argument)| argument), result.unwrap_or(tuple_type([])))
    }
}

/// Binds a value, for the statement that uses it.
fn named(hint: &str, value: Expr, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
    binding(fresh(hint), value, then)
}

fn types_of(parameters: List<Param>) -> Vec<Type> {
    parameters.iter().map(Param::view).map(|Param(_, ty)| ty).collect()
}
