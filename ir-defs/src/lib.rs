//! The languages of the spec compiler, each a delta of the one before:
//! [`surface`], [`typed`], [`kernel`], [`indexed`] (reached through [`viewed`]), [`imperative`], [`loops`],
//! [`low`]. Smaller steps lie between, in [`desugaring`] and [`lowering`].
//! Code that reads several of them, such as [`type_of`], is written once on [`any`].

pub mod analysis;
pub mod any;
pub mod build;
pub mod desugaring;
pub mod hashing;
pub mod imperative;
pub mod indexed;
pub mod inferring;
pub mod kernel;
pub mod loops;
pub mod low;
pub mod lowering;
pub mod surface;
pub mod typed;
pub mod verify;
pub mod viewed;

mod capabilities;
mod cursors;
mod keys;
mod methods;
mod operators;
mod optional_types;
mod optionals;
mod parts;
mod primitives;
mod records;
mod smart;
mod spell_expr;
mod spell_type;
mod tables;
mod types;
mod version;

pub use build::direct_parts;
pub use capabilities::{Capabilities, Scalar};
pub use cursors::Cursor;
pub use keys::{DictKeys, is_canonical, is_packable};
pub use methods::{any_handle, container_name, container_of, is_container};
pub use operators::*;
pub use optional_types::{has_none, held_type, is_optional_flag, optional_type};
pub use optionals::{has_value, map_optional, opened, optional, present, value_of};
pub use parts::{assemble, parts};
pub use records::{field_position, given_parts, part_types};
pub use spell_expr::{spell_expr, spell_view, try_spell_expr};
pub use spell_type::{spell_form, spell_type};
pub use tables::{column_name, exact_type_of, is_size, number_type};
pub use types::{
    add_parts_first, can_rank, element_type, is_action, is_floating, is_map, is_register_sized, op_result,
    packed_type, parts_first, row_type, type_of,
};
pub use version::{next_version, version_name};
