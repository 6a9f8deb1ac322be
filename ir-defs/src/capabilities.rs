//! What a target can do. These, never a target's name, choose the lowering passes.

use passmill_framework::registry::Supports;
use passmill_framework::{Branch, Diagnostic, Diagnostics, Lang as _, List, Raw, collect};

use crate::low::{self, Item};

/// A type of the language that has no parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Int,
    Long,
    Float,
    Double,
    String,
}

/// What a back end declares about its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// Two that seem to differ only fail to share their passes.
#[allow(unpredictable_function_pointer_comparisons)]
pub struct Capabilities {
    /// Its own hash map beats one written in it, and it can `Insert` at the back of an array.
    pub native_dict: bool,
    /// Its own hash map compares records, tuples and Lists by their parts.
    pub record_keys: bool,
    /// Its own hash map compares any key by value, Bags included.
    pub any_key: bool,
    /// It spells a `Convert` of a record, tuple or List to a String, which is equal just for equal values. Those hold no
    /// Float, Bag, Set, handle or Native. Its own hash map can then take such keys, without `record_keys`.
    pub text_keys: bool,
    /// A record is stored in its variable or array, not behind a reference.
    pub inline_records: bool,
    /// Each string and collection has one owner, rather than a garbage collector.
    pub ownership: bool,
    /// With `ownership`: it refuses a reference into a variable while any of that variable is written.
    pub borrow_checker: bool,
    /// With `ownership`: nothing is freed at the end of a scope, unless it is told to.
    pub manual_drops: bool,
    /// With `ownership`: which Natives, by their text, may be dear or impossible to copy. An op that keeps an argument
    /// which holds one moves it, by `Take`.
    pub movable_natives: Option<fn(&str) -> bool>,
    /// Collections and records never change, so they may be shared.
    pub immutable_values: bool,
    /// It spells a run of `Pushed` from an empty collection, as a literal. Only its own passes make one.
    pub list_literals: bool,
    /// Reading mutable storage, and calling, are statements.
    pub pure_expressions: bool,
    /// It compares 16 numbers at once, and so spells `Matches` and `CountBelow`.
    pub vectors: bool,
    /// It can start a read from memory and go on without the result, and so spells `Prefetch`.
    pub prefetches: bool,
    /// Its library makes an array longer faster than a loop does, so it spells `Extended`.
    pub extends: bool,
    /// A Long is an object, so containers hash and keep their order in Ints.
    pub boxed_longs: bool,
    /// Its arrays of numbers cannot grow, and tables in them beat its own hash map on any key but a String. It needs `extends`.
    pub typed_arrays: bool,
    /// It has a source of random numbers, and so spells `Entropy`, `UnitCount` and `UnitAt`.
    pub keyed_hashes: bool,
    /// A call can end early, by an exception or a panic, and its client go on.
    pub unwinds: bool,
    /// Its compiler inlines small functions by itself.
    pub cheap_calls: bool,
    /// An early return costs no more than the end of a function does.
    pub cheap_returns: bool,
    /// It is interpreted, so a call to a built-in is cheaper than a generated loop. Its arrays grow and shrink, and it
    /// spells `Unwrapped`, `OnArray`, `InsertAt` and `DeleteAt`. It needs `native_dict`.
    pub interpreted: bool,
    /// With `interpreted`: it spells `OnDict`, so a table of one number or one member for each key needs no slots.
    pub dict_ops: bool,
    /// With `interpreted` and `record_keys`: its tuples and records never change, and its library builds, hashes and
    /// compares them as quickly as numbers. They are passed whole, and it spells `IsAdmitted`.
    pub native_tuples: bool,
    /// With `native_tuples`: its hash map salts the hashes of bytes, but not those of numbers. It spells a `Convert` to
    /// [`packed_type`](crate::packed_type), by which such keys become bytes.
    pub packs_keys: bool,
    /// With `container_types`: a container's field is as quick to reach from outside it as from inside.
    pub open_fields: bool,
    /// The types for which a client can pass what is not one of their values as it stands: a double for a Float,
    /// a wider integer, a string that it changes later. It spells `Admitted` for these, and needs `holds_handles`.
    pub loose_scalars: &'static [Scalar],
    /// A client can assign to the fields of a record, so those that come in and go out are copied.
    pub mutable_records: bool,
    /// With `mutable_records`: those that the class makes are frozen, and so go out as they are.
    pub freezes_records: bool,
    /// A handle knows whether a structure has it, so it spells `Hold` and `IsHeld`.
    pub holds_handles: bool,
    /// It declares each `Container` as a type, and spells `FieldOf`, `NamedConstant` and `Unwrapped`. Otherwise
    /// each container's fields and methods become the class's own.
    pub container_types: bool,
    /// It spells the type [`any_handle`](crate::any_handle), and a `Convert` to and from it. Containers that would differ
    /// only in the types of their handles are then one.
    pub erases_handles: bool,
    /// It has an optional of its own, and so spells `OptionType`. Otherwise an optional is a record with a flag.
    pub optionals: bool,
    /// It wraps the [`Cursor`](crate::Cursor) of each query that yields as its own iterator. A cursor is a `Container`,
    /// with or without `container_types`.
    pub cursors: bool,
    pub loops: bool,
    pub early_return: bool,
    /// The null handle has no `val`. Otherwise it has a default one, so a back end may skip the test for it.
    pub null: bool,
}

impl Capabilities {
    /// A compiled, imperative language with a garbage collector. A back end says how it differs.
    pub const COLLECTED: Capabilities = Capabilities {
        native_dict: false,
        record_keys: false,
        any_key: false,
        text_keys: false,
        inline_records: false,
        ownership: false,
        borrow_checker: false,
        manual_drops: false,
        movable_natives: None,
        immutable_values: false,
        list_literals: false,
        pure_expressions: false,
        vectors: false,
        prefetches: false,
        extends: false,
        boxed_longs: false,
        typed_arrays: false,
        keyed_hashes: false,
        unwinds: true,
        cheap_calls: true,
        cheap_returns: true,
        interpreted: false,
        dict_ops: false,
        native_tuples: false,
        packs_keys: false,
        open_fields: false,
        loose_scalars: &[],
        mutable_records: false,
        freezes_records: false,
        holds_handles: false,
        container_types: false,
        erases_handles: false,
        optionals: false,
        cursors: false,
        loops: true,
        early_return: true,
        null: true,
    };
}

impl Supports<Item> for Capabilities {
    /// A node knows the forms beneath it, so this takes constant time unless it fails.
    fn check(&self, program: List<Item>) -> Result<(), Diagnostics> {
        let Capabilities { loops, early_return, .. } = *self;
        let refuse = |found: Vec<Raw>, need: &str| match found
            .first()
            .and_then(|node| low::Lang::LANGUAGE.form(&node.node()))
        {
            Some(form) => Err(vec![Diagnostic::new(format!(
                "a pass left `{}`, which is only for targets {need}",
                form.name
            ))]),
            None => Ok(()),
        };
        macro_rules! only_if {
            ($allowed:expr, $need:literal, $($forms:tt)*) => {
                if !$allowed {
                    refuse(collect!(program, low { $($forms)* => this.raw() }), $need)?
                }
            };
        }
        only_if!(self.native_dict, "with `native_dict`", DictType(..));
        only_if!(
            self.immutable_values || self.list_literals,
            "with `immutable_values` or `list_literals`",
            Pushed(..)
        );
        only_if!(self.immutable_values, "with `immutable_values`", Popped(_) | Replaced(..));
        only_if!(self.vectors, "with `vectors`", Matches(..) | CountBelow(..));
        only_if!(self.prefetches, "with `prefetches`", Prefetch(_));
        only_if!(self.extends, "with `extends`", Extended(..));
        only_if!(self.keyed_hashes, "with `keyed_hashes`", Entropy | UnitCount(_) | UnitAt(..));
        only_if!(self.interpreted, "that are `interpreted`", OnArray(..));
        only_if!(self.interpreted, "that are `interpreted`", InsertAt(..) | DeleteAt(..));
        only_if!(self.holds_handles, "with `holds_handles`", Admitted(_) | IsHeld(_));
        only_if!(self.holds_handles, "with `holds_handles`", Hold(_));
        only_if!(self.dict_ops, "with `dict_ops`", OnDict(..));
        only_if!(self.native_tuples, "with `native_tuples`", IsAdmitted(_));
        only_if!(self.optionals, "with `optionals`", OptionType(_));
        only_if!(self.container_types || self.cursors, "with `container_types`", ContainerType(_));
        only_if!(
            loops && early_return,
            "with `loops` and `early_return`",
            While(..) | ForEach(..) | ForRange(..) | Break
        );
        only_if!(!(loops && early_return), "without `loops` or `early_return`", Label(..) | Jump(..));
        Ok(())
    }
}
