//! `Handles`, and the type of each handle.
//!
//! An op seals each `val` that it uses, if an index reads any part of that type's. From then on the client can
//! write only the fields that no index reads.

use passmill_framework::Name;
use passmill_framework::emit::{Code, Names};
use passmill_ir::low::*;
use passmill_ir::type_of;

use super::Rust;
use super::module::{braced, structure};
use super::values::is_lent;
use crate::emitter::{Emitter, Role};

/// The field of `Handles` for a handle type. Only the first letter of a word is a capital, so no two share one.
pub fn handle_field(name: &str) -> String {
    let lower = |c: char| c.is_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()]);
    name.chars().flat_map(lower).skip(1).collect()
}

impl Rust {
    /// Whether the function being written seals the `val` that it reaches so.
    pub(super) fn seals(&self, e: &Emitter, val: Expr) -> bool {
        e.function.is_some_and(|function| self.program.indexed.are_maintained_by(function.name))
            && self.program.indexed.include(val)
    }

    pub(super) fn handles(&self, e: &mut Emitter) {
        let program = e.program;
        if program.handles().next().is_none() {
            return;
        }
        e.page.gap();
        e.comment("The `val` of each handle, as `handles[h]`.\nThe structures that share handles share one of these.");
        structure(e, true, "pub struct Handles", |e| {
            for (name, val) in program.handles() {
                e.line(format!("of_{}: Arena<{}>,", handle_field(name), e.ty(val)));
            }
        });
        if self.program.indexed.are_written {
            self.clone_with(e);
        }
        for item in program.items {
            if let HandleDef(name, val) = item.view() {
                self.handle(e, name, deref(zero(handle_type(name)), val));
            }
        }
    }

    fn clone_with(&self, e: &mut Emitter) {
        let class = &e.program.class;
        braced(e, "impl Handles", |e| {
            e.comment("Clones these and a structure together. Its clone must be used with theirs.");
            braced(e, &format!("pub fn clone_with(&self, original: &{class}) -> (Self, {class})"), |e| {
                let mut fields = Vec::new();
                e.aside(|e| {
                    e.state(|_, field, ty| {
                        let cloned = if is_lent(ty) { ".clone()" } else { "" };
                        fields.push(Code::atom(format!("{field}: original.{field}{cloned}")));
                    });
                });
                e.line(format_args!("let clone = {class} {{ {} }};", Code::list(fields)));
                e.line("(self.clone(), clone)");
            });
        });
    }

    fn handle(&self, e: &mut Emitter, handle: Name, val: Expr) {
        let (program, val_type) = (e.program, e.ty(type_of(val)));
        let name = program.name(Role::Type, handle);
        let arena = handle_field(name);
        let write = |e: &mut Emitter, text: &str| {
            e.page.gap();
            for line in
                text.replace("$FIELD", &arena).replace("$NAME", name).replace("$VAL", &val_type).lines()
            {
                let (outer, code) = (e.page.depth, line.trim_start());
                e.page.depth += (line.len() - code.len()) / e.syntax.layout.indent.len();
                e.line(code);
                e.page.depth = outer;
            }
        };
        write(e, include_str!("handle.rs.in"));
        if self.program.indexed.include(val) {
            write(e, include_str!("sealed.rs.in"));
        }
        let RecordType(fields) = type_of(val).view() else { return };
        let fields = fields.iter().map(FieldType::view);
        let mut open = fields
            .filter(|&FieldType(field, _)| !self.program.indexed.include(get_field(val, field)))
            .peekable();
        if open.peek().is_none() {
            return;
        }
        let mut methods = Names::new([], |_| false);
        e.page.gap();
        braced(e, &format!("impl {name}"), |e| {
            for FieldType(field, ty) in open {
                let field = program.name(Role::Field, field);
                let method = methods.claim(&format!("{}_mut", field.trim_end_matches('_')));
                e.comment("No index reads this field, so it can be written at any time.");
                braced(
                    e,
                    &format!("pub fn {method}(self, handles: &mut Handles) -> &mut {}", e.ty(ty)),
                    |e| {
                        e.line(format_args!("&mut handles.of_{arena}.slot_mut(self.0).val.{field}"));
                    },
                );
            }
        });
    }
}
