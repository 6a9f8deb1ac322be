//! Takes a class in `loops`, and adds a program that replays a trace on it, as a client would.
//!
//! The trace comes on standard input, as `wire` describes, so the program holds only its strings.
//!
//! ```text
//! query size() -> Int   =>   main() { object = Construct(); for each call { if method == 0 { write(object.size()) } } }
//! ```

use indexmap::{IndexMap, IndexSet};
use passmill_framework::{List, Name, Pass, Text, exists, fresh};
use passmill_ir::loops::{self, *};
use passmill_ir::{Access, BinOp, Effect, Kind, any, element_type, type_of};

use super::Trace;
use crate::lower::build::narrow;
use crate::lower::hashing::with_slot;

/// Some targets limit the size of a function.
const STRINGS_TO_A_FUNCTION: usize = 500;

/// What the driver needs to know of a trace. The positions of names are those on the wire.
struct Plan {
    handle_types: Vec<Name>,
    methods: Vec<Name>,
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
            match (access, self.plan.methods.iter().position(|public| *public == name)) {
                (Access::Constructor, _) if self.plan.uses_constructor => constructor = parameters,
                (Access::Public, Some(position)) => {
                    let call = self.call(var(object, object_type()), name, parameters, output);
                    cases.push(if_(
                        binary(BinOp::Eq, var(method, int_type()), int(position as i32)),
                        call,
                        block([]),
                    ));
                }
                _ => {}
            }
        }
        let calls = self.repeat(|this| bind(method, this.read(int_type()), block(cases)));
        let replay =
            self.read_all(types_of(constructor), |_, state| declare(object, construct(state), calls));

        let pools = self.plan.handle_types.iter().map(|name| handle_type(*name));
        let made: Vec<Stmt> = pools.clone().map(|ty| self.make_handles(ty)).collect();
        let filled: Vec<Stmt> = pools.clone().map(|ty| self.fill_handles(ty)).collect();
        let replay = pools.clone().fold(replay, |replay, ty| with_index(ty, replay));
        let body = block(self.list_strings().into_iter().chain(made).chain(filled).chain([replay]));
        let body = pools
            .chain([string_type()])
            .fold(body, |body, ty| declare(pool_name(ty), zero(list_of(ty)), body));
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

    fn list_strings(&mut self) -> Vec<Stmt> {
        let (ty, all) = (list_of(string_type()), pool(string_type()));
        // RPython refuses to index a list that it knows to be empty.
        let needs_one = self.plan.strings.is_empty() && exists!(self.class, loops { StringType => true });
        let strings = if needs_one { &[Text::new("")][..] } else { &self.plan.strings };
        let chunks = strings.chunks(STRINGS_TO_A_FUNCTION).zip(0..);
        let listed = chunks.map(|(strings, number)| {
            let listed = self.helper(("some_strings", int(number)), Vec::new(), Some(ty), |_| {
                let (name, list) = (pool_name(string_type()), all);
                let inserts = strings.iter().map(|text| insert(list, str(*text)));
                declare(name, zero(ty), block(inserts.chain([return_(Some(list))])))
            });
            let text = fresh("text");
            named("some", listed, |listed| for_each(text, listed, insert(all, var(text, string_type()))))
        });
        listed.collect()
    }

    /// Handles may refer to each other, so all are made before any has its `val`.
    fn make_handles(&mut self, ty: Type) -> Stmt {
        let make = named("handle", new_handle(zero(self.val_type(ty)), ty), |made| insert(pool(ty), made));
        block([insert(pool(ty), zero(ty)), self.repeat(|_| make)])
    }

    fn fill_handles(&mut self, ty: Type) -> Stmt {
        let (at, val_type) = (fresh("at"), self.val_type(ty));
        let fill = named("handle", element(pool(ty), var(at, int_type())), |handle| {
            named("val", self.read(val_type), |val| assign(deref(handle, val_type), val))
        });
        for_range(at, int(1), length(pool(ty)), fill)
    }

    fn val_type(&self, handle: Type) -> Type {
        let found = self.class.iter().find_map(|item| match item.view() {
            HandleDef(name, val) if handle_type(name) == handle => Some(val),
            _ => None,
        });
        found.expect("a handle type keeps its definition")
    }

    /// Reads a number, and runs a statement that often.
    fn repeat(&mut self, body: impl FnOnce(&mut Self) -> Stmt) -> Stmt {
        named("count", self.read(int_type()), |count| for_range(fresh("at"), int(0), count, body(self)))
    }

    fn read_all(&mut self, types: Vec<Type>, then: impl FnOnce(&mut Self, Vec<Expr>) -> Stmt) -> Stmt {
        let names: Vec<(Name, Type)> = types.into_iter().map(|ty| (fresh("value"), ty)).collect();
        let body = then(self, names.iter().map(|(name, ty)| var(*name, *ty)).collect());
        names.into_iter().rfold(body, |body, (name, ty)| bind(name, self.read(ty), body))
    }

    /// A call that reads a value.
    fn read(&mut self, ty: Type) -> Expr {
        if ty == long_type() {
            return read_long();
        }
        let give = |value| return_(Some(value));
        self.helper(("read", zero(ty)), pools_of(ty), Some(ty), |this| match ty.view() {
            IntType => named("number", read_long(), |number| give(convert(number, ty))),
            TupleType(parts) => this.read_all(parts.to_vec(), |_, parts| give(make_tuple(parts))),
            RecordType(fields) => {
                this.read_all(parts_of(zero(ty)).into_iter().map(type_of).collect(), |_, values| {
                    let fields = fields.iter().map(FieldType::view).zip(values);
                    give(make_record(fields.map(|(FieldType(name, _), value)| field_value(name, value))))
                })
            }
            CollectionType(_, element) => {
                let all = fresh("all");
                let each =
                    this.repeat(|this| named("one", this.read(element), |one| insert(var(all, ty), one)));
                declare(all, zero(ty), block([each, give(var(all, ty))]))
            }
            scalar => named("number", this.read(int_type()), |number| match scalar {
                BoolType => give(binary(BinOp::Ne, number, int(0))),
                FloatType => give(convert(number, ty)),
                EnumType(cases) => {
                    let choose = |(case, at)| {
                        if_(binary(BinOp::Eq, number, int(at)), give(enum_case(case, ty)), block([]))
                    };
                    block(cases.iter().zip(0..).skip(1).map(choose).chain([give(zero(ty))]))
                }
                _ => give(element(pool(ty), number)),
            }),
        })
    }

    fn write(&mut self, value: Expr) -> Stmt {
        let ty = type_of(value);
        let (given, end_mark) = (var(Name::numbered("given", 1), ty), self.plan.end_mark);
        let pools = pools_of(ty).into_iter().filter(|(pool_of, _)| *pool_of != pool(string_type()));
        let indexes = pools.clone().map(|(pool, _)| index_of(element_type(type_of(pool))));
        let arguments = [(given, value)].into_iter().chain(pools).chain(indexes.map(|it| (it, it))).collect();
        perform(self.helper(("write", zero(ty)), arguments, None, |this| match ty.view() {
            IntType | LongType => block([print(given), print(str("\n".into()))]),
            StringType => block([print(given), print(str(end_mark))]),
            BoolType => this.write(cond(given, int(1), int(0))),
            FloatType | EnumType(_) => this.write(convert(given, int_type())),
            HandleType(_) => in_index(given, |entry| this.write(binary(BinOp::Sub, entry, int(1)))),
            CollectionType(_, element) => this.write_each(element, |name, body| for_each(name, given, body)),
            _ => block(parts_of(given).into_iter().map(|part| this.write(part))),
        }))
    }

    fn write_each(&mut self, element: Type, each: impl FnOnce(Name, Stmt) -> Stmt) -> Stmt {
        let name = fresh("one");
        let body = block([self.write(int(1)), self.write(var(name, element))]);
        block([each(name, body), self.write(int(0))])
    }

    /// A call of a helper, which is written the first time. Each argument comes after its parameter.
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
    let name = fresh(hint);
    bind(name, value, then(var(name, type_of(value))))
}

fn types_of(parameters: List<Param>) -> Vec<Type> {
    parameters.iter().map(Param::view).map(|Param(_, ty)| ty).collect()
}

fn parts_of(whole: Expr) -> Vec<Expr> {
    match type_of(whole).view() {
        RecordType(fields) => {
            fields.iter().map(FieldType::view).map(|FieldType(name, _)| get_field(whole, name)).collect()
        }
        TupleType(parts) => (0..parts.len() as u32).map(|at| get_part(whole, at)).collect(),
        _ => Vec::new(),
    }
}

fn list_of(element: Type) -> Type {
    collection_type(Kind::List, element)
}

fn pool_name(ty: Type) -> Name {
    match ty.view() {
        HandleType(name) => Name::numbered(&format!("handles_{}", name.as_str()), 1),
        _ => Name::numbered("strings", 1),
    }
}

/// The variable that lists the strings, or the handles of a type.
fn pool(ty: Type) -> Expr {
    var(pool_name(ty), list_of(ty))
}

fn index_name(handles: Type) -> Name {
    Name::numbered(&format!("index_of_{}", pool_name(handles).as_str()), 1)
}

/// The variable that holds a hash table of the positions, plus one, of a type's handles.
fn index_of(handles: Type) -> Expr {
    var(index_name(handles), list_of(int_type()))
}

/// Gives `then` a handle's entry in the index.
fn in_index(handle: Expr, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let (index, handles) = (index_of(type_of(handle)), pool(type_of(handle)));
    let entry = |slot: any::Expr| any::of(then(element(index, narrow(slot))));
    narrow(with_slot(any::of(index), any::of(handles), any::of(handle), entry))
}

fn with_index(ty: Type, body: Stmt) -> Stmt {
    let (index, handles, name) = (index_of(ty), pool(ty), fresh("at"));
    let at = var(name, int_type());
    let is_crowded = binary(BinOp::Lt, length(index), binary(BinOp::Mul, length(handles), int(2)));
    let double = named("size", length(index), |size| for_range(name, int(0), size, insert(index, int(0))));
    let enter = in_index(element(handles, at), |entry| assign(entry, binary(BinOp::Add, at, int(1))));
    let steps = [
        insert(index, int(0)),
        while_(is_crowded, double),
        for_range(name, int(0), length(handles), enter),
        body,
    ];
    declare(index_name(ty), zero(type_of(index)), block(steps))
}

/// The pools that values of a type draw on, as arguments.
fn pools_of(ty: Type) -> Vec<(Expr, Expr)> {
    let pools =
        passmill_framework::collect!(ty, passmill_ir::loops { StringType | HandleType(_) => pool(this) });
    IndexSet::<Expr>::from_iter(pools).into_iter().map(|pool| (pool, pool)).collect()
}
