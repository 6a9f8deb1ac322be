//! What a Native is. IR must know a type's size, so only C's numbers and pointers are themselves.

use passmill_ir::low::*;

/// A C type that fits in a register.
#[derive(Clone, Copy)]
pub struct Scalar {
    /// As the header spells it.
    pub c: &'static str,
    /// As the module does.
    pub ir: &'static str,
    /// As part of other names.
    pub tag: &'static str,
}

impl Scalar {
    pub fn is_unsigned(self) -> bool {
        self.c.starts_with("uint") || self.ir.ends_with('*')
    }
}

const fn number(c: &'static str, ir: &'static str) -> Scalar {
    Scalar { c, ir, tag: c }
}

/// The type, if it is a Native. One that C does not know is 64 bits, for an id or an address.
pub fn native(ty: Type) -> Option<Scalar> {
    let NativeType(text) = ty.view() else { return None };
    Some(match text.as_str().trim() {
        "int8_t" | "signed char" => number("int8_t", "i8"),
        "uint8_t" | "unsigned char" => number("uint8_t", "i8"),
        "int16_t" | "short" => number("int16_t", "i16"),
        "uint16_t" | "unsigned short" => number("uint16_t", "i16"),
        "int32_t" | "int" => Scalar { tag: "int", ..number("int32_t", "i32") },
        "uint32_t" | "unsigned" | "unsigned int" => number("uint32_t", "i32"),
        "uint64_t" | "size_t" | "uintptr_t" | "unsigned long" | "unsigned long long" => {
            number("uint64_t", "i64")
        }
        "float" => number("float", "float"),
        "double" => number("double", "double"),
        text if text.ends_with('*') && text.starts_with("const ") => {
            Scalar { c: "const void *", ir: "i8*", tag: "const_pointer" }
        }
        text if text.ends_with('*') => Scalar { c: "void *", ir: "i8*", tag: "pointer" },
        _ => Scalar { tag: "long", ..number("int64_t", "i64") },
    })
}
