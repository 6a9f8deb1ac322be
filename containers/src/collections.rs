//! Takes state Lists that change at the front, and state collections that lose elements where an array keeps its
//! capacity. Leaves each as a container, with both ends in O(1) and memory that follows its length.
//!
//! ```text
//! state log : List<Int>   log.remove_front()   log[i]   =>   state log : IntSequence   log.pop_front()   log.at(i)
//! ```

use indexmap::IndexMap;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, Pass, Walk as Walker, collect, exists, try_rewrite};
use passmill_ir::build::with_body;
use passmill_ir::loops::{self, *};
use passmill_ir::{Capabilities, Effect, Kind, type_of};

use crate::library::Library;
use crate::specialize::{Frame, Specializer, Stance, references, type_value};
use crate::tables::arguments;
use crate::template::{Outcome, syntax};

pub fn contain_collections(target: Capabilities, library: Library) -> Pass<Item, Item> {
    let description = "Makes a container of each state collection that changes at its front, or that must give back memory.";
    // A target with a dict is a dynamic one, whose arrays shrink by themselves.
    let keeps_capacity = !target.native_dict && !target.immutable_values;
    Pass::whole_program("contain-collections", description, move |program: List<Item>| {
        let mut at_front = IndexMap::<Name, (Type, bool)>::new();
        for (name, ty, is_front) in collect!(program, loops {
            InsertFront(StateVar(name, ty), _) | DeleteFront(StateVar(name, ty)) => (name, ty, true),
            DeleteBack(StateVar(name, ty)) if keeps_capacity => (name, ty, false),
        }) {
            at_front.entry(name).or_insert((ty, false)).1 |= is_front;
        }
        let is_contained = |item: Item| matches!(item.view(), State(name, _) if at_front.contains_key(&name));
        let Some(first) = program.iter().position(is_contained) else { return Ok(program.to_vec()) };

        let cx = Specializer::new(library.catalog()?, target, program);
        let template = cx.template("Sequence".into()).expect("the built-in templates are in every library");
        let mut sequences = Sequences(IndexMap::new());
        for (&name, &(ty, is_front)) in &at_front {
            let CollectionType(kind, element) = ty.view() else { continue };
            let instance = cx.container(
                template,
                arguments![
                    Element: type_value(element),
                    IS_LIST: bool(kind == Kind::List),
                    IS_SET: bool(kind == Kind::Set),
                    FRONT: bool(is_front),
                    SHRINKS: bool(keeps_capacity),
                ],
            )?;
            let frame = cx.frame(&instance, state_var(name, instance.owner), Effect::Writes);
            sequences.0.insert(state_var(name, ty), (frame, is_front));
        }

        let (mut items, mut users) = (Vec::new(), Vec::new());
        for item in program {
            let _origin = Origin::of(item).enter();
            items.push(match item.view() {
                State(name, ty) if let Some((frame, _)) = sequences.0.get(&state_var(name, ty)) => state(name, type_of(frame.receiver)),
                Function(.., body) if exists!(body, loops { StateVar(name, _) => at_front.contains_key(&name) }) => {
                    users.push(with_body(item, cx.in_function(Some(body), || sequences.lower(body))?));
                    users[users.len() - 1]
                }
                _ => item,
            });
        }
        let needed = Vec::from_iter(users.into_iter().flat_map(references));
        cx.make(&needed);
        let containers = cx.items_for(needed.into_iter().collect(), &items)?;
        items.splice(first..first, containers);
        Ok(items)
    })
}

/// By the state variable that each replaces, and with whether it has a gap at its front.
struct Sequences<'a>(IndexMap<Expr, (Frame<'a>, bool)>);

impl Sequences<'_> {
    fn has_gap(&self, list: Expr) -> bool {
        self.0.get(&list).is_some_and(|(_, has_gap)| *has_gap)
    }

    fn value(&self, list: Expr, name: &str, arguments: &[Expr]) -> Outcome<Expr> {
        let frame = &self.0[&list].0;
        frame.value_of(frame.invoke(name, arguments, Stance::Within)?)
    }

    fn run(&self, list: Expr, name: &str, arguments: &[Expr]) -> Outcome<Stmt> {
        let frame = &self.0[&list].0;
        frame.statement(frame.invoke(name, arguments, Stance::Alone)?)
    }

    fn lower(&self, body: Stmt) -> Outcome<Stmt> {
        try_rewrite!(body, loops {
            before StateVar(..) if self.has_gap(this) => self.value(this, "to_list", &[])?,
            before StateVar(..) if let Some((frame, _)) = self.0.get(&this) => frame.term(syntax::word("items".into()))?,
            before Length(list) if self.has_gap(list) => self.value(list, "size", &[])?,
            before Element(list, at) if self.has_gap(list) => self.value(list, "at", &[walk.go(at)])?,
            before Take(lvalue) => take(self.lvalue(lvalue, walk)?),
            before Assign(list, all) if self.has_gap(list) => self.run(list, "assign", &[walk.go(all)])?,
            before Assign(lvalue, value) => assign(self.lvalue(lvalue, walk)?, walk.go(value)),
            before Insert(list, value) if self.has_gap(list) => self.run(list, "push_back", &[walk.go(value)])?,
            before InsertFront(list, value) if self.has_gap(list) => self.run(list, "push_front", &[walk.go(value)])?,
            before DeleteFront(list) if self.has_gap(list) => self.run(list, "pop_front", &[])?,
            before DeleteBack(list) if self.0.contains_key(&list) => self.run(list, "pop_back", &[])?,
            before ForEach(name, list, body) if self.has_gap(list) => {
                let counter = self.0[&list].0.cx.new_local("at");
                let each = bind(name, self.value(list, "at", &[var(counter, int_type())])?, walk.go(body));
                for_range(counter, int(0), self.value(list, "size", &[])?, each)
            }
        })
    }

    fn lvalue(&self, lvalue: Expr, walk: &Walker<Lang, Lang>) -> Outcome<Expr> {
        Ok(match lvalue.view() {
            Element(list, at) if self.has_gap(list) => self.value(list, "element", &[walk.go(at)])?,
            GetField(record, name) => get_field(self.lvalue(record, walk)?, name),
            GetPart(tuple, at) => get_part(self.lvalue(tuple, walk)?, at),
            _ => walk.go(lvalue),
        })
    }
}
