//! What serialization needs: a version for each class, and the hashes of Natives, which another JVM may not share.

use passmill_framework::{List, Name, exists};
use passmill_ir::analysis::callees;
use passmill_ir::low::{self, *};
use passmill_ir::type_of;
use rustc_hash::FxHashSet;

use super::api::primitive;
use super::split::in_runs;
use crate::emitter::objects::{fingerprint, yield_hashed};
use crate::emitter::{Definition, Emitter};

/// A saved object means what the code makes of it, so any change to that is a new version.
pub fn serial_version<'a>(code: impl IntoIterator<Item = &'a str>) -> String {
    let is_code = |line: &&str| !line.starts_with("/*") && !line.starts_with('*');
    let lines = code.into_iter().flat_map(str::lines).map(str::trim_start).filter(is_code);
    format!("private static final long serialVersionUID = {}L;", fingerprint(lines))
}

/// Whether it is a Native with a `hashCode` of its own, as an enum's is its address.
pub fn has_unstable_hash(ty: Type) -> bool {
    matches!(ty.view(), NativeType(_)) && primitive(ty).is_none()
}

/// The functions that hash such a Native, or call one that does. They need the object, so cannot be static.
pub fn hashers(items: List<Item>) -> FxHashSet<Name> {
    let functions = || items.iter().filter_map(Definition::of);
    let hashes =
        |own: &Definition| exists!(own.body, low { HashOf(value) => has_unstable_hash(type_of(value)) });
    let (mut found, mut known) = (FxHashSet::from_iter(functions().filter(hashes).map(|own| own.name)), 0);
    while std::mem::replace(&mut known, found.len()) < found.len() {
        for own in functions() {
            found.extend(callees(own.body).iter().any(|callee| found.contains(callee)).then_some(own.name));
        }
    }
    found
}

/// The method that finds those Natives in the state, or in a handle's `val`, and says whether it was given either.
pub fn each_hashed(e: &mut Emitter, hashed: &[Type]) {
    let (program, owner) = (e.program, Name::new("owner"));
    e.callback = e.locals.claim("callback");
    let (callback, given) = (e.callback.clone(), e.locals.claim("given"));
    let (name, consumer) = (program.reworded("eachHashed"), "java.util.function.Consumer<Object>");
    let runs = in_runs(program.all_fields().into_iter().map(|variable| yield_hashed(variable, hashed)));
    e.page.gap();
    e.line(format_args!("private boolean {name}(Object {given}, {consumer} {callback}) {{"));
    e.nested(|e| {
        let own = e.declare(owner);
        e.line(format_args!("if ({given} == this) {{"));
        e.nested(|e| (0..runs.len()).for_each(|at| e.line(format_args!("{name}${at}({callback});"))));
        for (class, val) in program.vals_of(owner) {
            e.line(format_args!("}} else if ({given} instanceof {class} {own}) {{"));
            e.block(yield_hashed(val, hashed));
        }
        e.page.lines("} else {\n  return false;\n}\nreturn true;");
    });
    e.line("}");
    for (at, run) in runs.into_iter().enumerate() {
        e.page.gap();
        e.line(format_args!("private void {name}${at}({consumer} {callback}) {{"));
        e.block(run);
        e.line("}");
    }
}
