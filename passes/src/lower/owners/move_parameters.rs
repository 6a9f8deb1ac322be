//! Takes ops that copy an argument which holds a movable Native, and leaves ops that move it at its last use.
//!
//! ```text
//! op choose(font) { current = copy(font) }   =>   op choose(font) { current = take(font) }
//! ```

use passmill_framework::{exists, pass};
use passmill_ir::build::with_body;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Capabilities, Effect};

use crate::lower::last_uses::with_moves;

pass! {
    /// Moves an argument that would be copied and then dropped.
    pub fn move_parameters(target: Capabilities): low {
        let is_movable = |native: &str| target.movable_natives.is_some_and(|is_movable| is_movable(native));
        let can_own = |ty: Type| exists!(ty, low { NativeType(text) => is_movable(text.as_str()) });
        before Function { access: Access::Public | Access::Constructor, effect: Effect::Writes, params, body, .. }
            if params.iter().map(Param::view).any(|Param(_, ty)| can_own(ty)) => {
            let owned = params.iter().map(Param::view).filter(|Param(_, ty)| can_own(*ty));
            with_body(this, with_moves(body, owned.map(|Param(name, _)| name), target))
        }
    }
}
