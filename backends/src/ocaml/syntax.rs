//! The fixed facts of OCaml's text.

use passmill_framework::emit::{Comments, Layout, Quotes, Runtime};

use crate::emitter::Syntax;

/// The syntax of OCaml.
pub const SYNTAX: Syntax = Syntax {
    name: "ocaml",
    reserved: "and as assert asr begin class constraint do done downto effect else end exception external false for fun
        function functor if in include inherit initializer land lazy let lor lsl lsr lxor match method mod module
        mutable new nonrec not object of open or private rec sig struct then to true try type val virtual when while with
        create failwith ignore infinity invalid_arg nan neg_infinity of_state print_int print_string read_line self
        Array Bool Bytes Hashtbl Int32 Int64 List Obj Random Std_exit Stdlib String",
    is_reserved: |_| false,
    runtime: Runtime { marker: "(*:", text: include_str!("runtime.ml") },
    layout: Layout::FILLED,
    quotes: Quotes { special: "", escape: |c| format!("\\u{{{:x}}}", u32::from(c)) },
    // Strings are lexed inside comments too, so none may start there.
    comments: Comments {
        brackets: Some(("(*", " *)")),
        margin: "  ",
        replacements: &[("*)", "* )"), ("(*", "( *"), ("\"", "''"), ("{", "{ ")],
    },
    branches: ["if $0 then begin", "end else if $0 then begin", "end else begin"],
    end: "end",
    nothing: "",
    unused: "_",
};
