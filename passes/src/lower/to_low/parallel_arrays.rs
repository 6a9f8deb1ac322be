//! Takes arrays of the compiler's own records, and leaves an array for each field. Where a record is an
//! object, this saves making one for each slot, and again at each write.
//!
//! ```text
//! state slots : Array<{ key, count }>   slots[i].count = 0
//!     =>   state slots_key : Array<..>  state slots_count : Array<..>   slots_count[i] = 0
//! ```

use passmill_framework::{Name, fresh, pass, remembered, rewrite, substitute};
use passmill_ir::analysis::{overlap, paths_of, reads};
use passmill_ir::build::*;
use passmill_ir::lowering::tableless::{self, *};
use passmill_ir::type_of;

pass! {
    /// Stores an array of slots as an array for each field.
    pub fn parallel_arrays: tableless {
        before Item(_) => split_item(transpose(this)),
    }
}

/// The spec's own records stay whole, since clients give and take them.
fn is_slot(ty: Type) -> bool {
    matches!(ty.view(), RecordType(fields) if fields.iter().map(FieldType::view).any(|FieldType(name, _)| name.serial() != 0))
}

/// A record or tuple of the same shape, with `leaf` of each innermost part.
fn map_leaves(value: Expr, leaf: &mut impl FnMut(Expr) -> Expr) -> Expr {
    match parts(value) {
        Some(parts) => {
            assemble(value, parts.into_iter().map(|part| map_leaves(part, leaf)).collect::<Vec<_>>())
        }
        None => leaf(value),
    }
}

fn leaves(value: Expr) -> Vec<Expr> {
    parts(value).map_or_else(|| vec![value], |parts| parts.into_iter().flat_map(leaves).collect())
}

/// An array of records becomes a record of arrays.
fn transpose(item: Item) -> Item {
    let is_split = |array| is_slot(type_of(array));
    rewrite!(item, tableless {
        // To read one field of a wide slot, the others are not built.
        before GetField(Element(arrays, at), name) if is_array_of_slots(type_of(arrays)) => {
            let at = walk.go(at);
            map_leaves(get_field(walk.go(arrays), name), &mut |array| element(array, at))
        }
        ArrayType(slot) if is_slot(slot) => *remembered(slot, arrays_for),
        NewArray(size, ty) if is_slot(ty) => map_leaves(zero(ty), &mut |array| new_array(size, type_of(array))),
        Extended(arrays, size) if is_split(arrays) => map_leaves(arrays, &mut |array| extended(array, size)),
        Element(arrays, at) if is_split(arrays) => map_leaves(arrays, &mut |array| element(array, at)),
        Length(arrays) if is_split(arrays) => length(leaves(arrays)[0]),
        StateVar(name, ty) if is_slot(ty) => *remembered(state_var(name, ty), split_state),
        FieldOf(container, name, ty) if is_slot(ty) => fields_of(name, ty, |name, ty| field_of(container, name, ty)),
        Take(lvalue) if is_literal(lvalue) => map_leaves(lvalue, &mut take),
    })
}

fn is_array_of_slots(ty: Type) -> bool {
    matches!(ty.view(), ArrayType(slot) if is_slot(slot))
}

fn arrays_for(slot: Type) -> Type {
    type_of(map_leaves(zero(slot), &mut |field| zero(array_type(type_of(field)))))
}

fn split_state(whole: Expr) -> Expr {
    if let StateVar(name, ty) = whole.view() { fields_of(name, ty, state_var) } else { whole }
}

/// The state variables, or the fields of a container, that together stand for one.
fn fields_of(name: Name, ty: Type, variable: impl Fn(Name, Type) -> Expr) -> Expr {
    // Two fields may have one text, so the serial pairs the variable's own with the field's position.
    let mut position = 0;
    let mut field = |text: &str, ty| {
        position += 1;
        let sum = u64::from(name.serial()) + position;
        variable(Name::numbered(text, ((sum * (sum + 1) / 2 + position) % 0x7fff_0001) as u32), ty)
    };
    named_leaves(name.as_str(), zero(ty), &mut field)
}

fn named_leaves(text: &str, like: Expr, variable: &mut dyn FnMut(&str, Type) -> Expr) -> Expr {
    let Some(parts) = parts(like) else { return variable(text, type_of(like)) };
    let label = |at: usize| match type_of(like).view() {
        RecordType(fields) if let Some(FieldType(field, _)) = fields.get(at).map(FieldType::view) => {
            format!("{text}_{}", field.as_str())
        }
        _ => format!("{text}{at}"),
    };
    assemble(like, parts.into_iter().enumerate().map(|(at, part)| named_leaves(&label(at), part, variable)))
}

fn split_item(item: Item) -> Vec<Item> {
    let split = |name, ty| {
        let fields = leaves(fields_of(name, ty, state_var)).into_iter();
        fields.filter_map(|field| if let StateVar(name, ty) = field.view() { Some((name, ty)) } else { None })
    };
    match item.view() {
        State(name, ty) if is_slot(ty) => split(name, ty).map(|(name, ty)| state(name, ty)).collect(),
        ContainerField(name, container, _, ty) if is_slot(ty) => {
            split(name, ty).map(|(name, ty)| container_field(name, container, "".into(), ty)).collect()
        }
        Alias(_, ty) if is_slot(ty) => Vec::new(),
        _ => vec![rewrite!(item, tableless {
            before Bind(name, value, scope) if is_spread(value) => walk.go(split_variable(name, value, scope, bind)),
            before Declare(name, value, scope) if is_spread(value) => walk.go(split_variable(name, value, scope, tableless::declare)),
            Take(lvalue) if is_literal(lvalue) => map_leaves(lvalue, &mut take),
            Insert(arrays, slot) if is_literal(arrays) => {
                block(leaves(arrays).into_iter().zip(leaves(slot)).map(|(array, field)| insert(array, field)))
            }
            Assign(lvalue, value) if is_literal(lvalue) => assign_parts(lvalue, value),
        })],
    }
}

fn is_spread(value: Expr) -> bool {
    is_slot(type_of(value)) && (is_literal(value) || matches!(value.view(), Take(_)))
}

fn split_variable(name: Name, value: Expr, scope: Stmt, binder: fn(Name, Expr, Stmt) -> Stmt) -> Stmt {
    let variables = named_leaves(name.as_str(), zero(type_of(value)), &mut |text, ty| var(fresh(text), ty));
    let pairs = leaves(variables).into_iter().zip(leaves(value));
    pairs.rfold(substitute(scope, name, variables), |scope, (variable, value)| match variable.view() {
        Var(name, _) => binder(name, value, scope),
        _ => scope,
    })
}

/// Assigns the parts in turn, after naming whatever an earlier write would change.
fn assign_parts(lvalue: Expr, value: Expr) -> Stmt {
    let (targets, values) = (leaves(lvalue), leaves(value));
    let written: Vec<_> = targets.iter().map(|&target| paths_of(target)).collect();
    let is_stale = |at: usize, value: Expr| overlap(&reads(value), &written[..at].concat());
    if let Some(Element(_, index)) = targets.first().map(|target| target.view())
        && (!index.is_cheap() || is_stale(targets.len(), index))
    {
        return binding(fresh("at"), index, |at| {
            assign_parts(rewrite!(lvalue, tableless { before Expr(same) if same == index => at }), value)
        });
    }
    let is_costly = !is_literal(value) && !value.is_cheap() && !matches!(value.view(), Take(_));
    if is_costly || values.iter().enumerate().any(|(at, &value)| is_stale(at, value)) {
        return binding(fresh("whole"), value, |value| assign_parts(lvalue, value));
    }
    block(targets.into_iter().zip(values).map(|(target, value)| assign(target, value)))
}
