//! A write to a Map names its key, which a read of the same entry does not. This has the new value use that name, so
//! that later passes see which entry it reads.
//!
//! `let at = k + 1; m[at] = m[k + 1] * 2;` becomes `let at = k + 1; m[at] = m[at] * 2;`.

use passmill_framework::{any_free, pass, rewrite, substitute};
use passmill_ir::type_of;
use passmill_ir::viewed::{self, *};

use super::map_forms::{as_value, as_write, value_at, write_at};

pass! {
    /// Has the new value of a Map's entry read the old one by the same name for its key.
    pub fn share_keys: viewed, optional {
        Bind(name, written, write) => {
            let (map, key, new) = as_write(write).filter(|(_, key, _)| *key == var(name, type_of(written)))?;
            let renamed = rewrite!(opened(new, map), viewed {
                before First(_) if as_value(this) == Some((map, written)) => {
                    (!env.binds(name) && !any_free(written, |own| own == name || env.binds(own))).then(|| value_at(map, key))
                }
            });
            Some(bind(name, written, write_at(map, key, renamed)))
        }
    }
}

/// The value with no name for an entry of the Map, so that each of its fields shows what it keeps.
fn opened(value: Expr, map: Expr) -> Expr {
    rewrite!(value, viewed {
        Let(name, entry, body) if as_value(entry).is_some_and(|(own, _)| own == map) => substitute(body, name, entry),
    })
}
