//! The languages, each a delta of the one before.

pub mod sugar {
    use passmill_framework::{Name, Span, language};
    use passmill_ir::BinOp;

    language! { Sugar {
        Item { Def(Name, Expr) as "def {0} = {1}" }
        Expr {
            At(Span, Expr) as "{1}",
            Num(i32) as "{0}", Truth(bool) as "{0}", Var(use Name) as "{0}", Global(Name) as "{0}",
            Num(n @ ..0) as "{n}" nonassoc 10,
            Not(Expr) as "not {0}" right 10,
            Neg(Expr) as "-{0}" nonassoc 10,
            Prim(BinOp, Expr, Expr) as "{1} {0} {2}" by 0,
            If(Expr, Expr, Expr) as "if {0} then {1} else {2}",
            Fun(bind [Name], in Expr) as "fn {0: } -> {1}",
            Fun([], body) as "{body}",
            Call(Expr, Expr) as "{0} {1}" left 11,
            Tuple([Expr]) as "({0})",
            Let(bind Name, Expr, in Expr) as "let {0} = {1} in\n{2}",
            Unpack(bind [Name], Expr, in Expr) as "let ({0}) = {1} in\n{2}",
        }
    } }
}

pub mod curried {
    passmill_framework::language! { Curried extends super::sugar {
        Expr { - Fun, + Lambda(bind Name, in Expr) as "fn {0} -> {1}" }
    } }
}

pub mod binary {
    passmill_framework::language! { Binary extends super::curried { Expr { - Not, - Neg } } }
}

pub mod plain {
    passmill_framework::language! { Plain extends super::binary {
        Expr {
            - Unpack,
            /// A position in a tuple of that many parts.
            + Part(Expr, u32, u32) as "{0}.{1}" left 12,
        }
    } }
}

pub mod typed {
    passmill_framework::language! { Typed extends super::plain {
        Type {
            IntType as "Int", BoolType as "Bool", TupleType([Type]) as "({0})",
            Arrow(Type, Type) as "{0} -> {1}" right 1, Generic(u32) as "t{0}",
        }
        Expr {
            - At, - Var, - Global, - Lambda,
            + Local(use Name, Type) as "{0}", + Instance(Name, Type) as "{0}",
            + Function(bind Name, Type, in Expr) as "fn ({0}: {1}) -> {2}",
        }
    } }
}

pub mod closed {
    passmill_framework::language! { Closed extends super::typed {
        Expr {
            - Function,
            /// A function of that type, with the variables that it captures.
            + Closure(bind Name, Type, [Expr], in Expr) as "fn {?[{2}] }{0} -> {3}",
        }
    } }
}

pub mod lifted {
    passmill_framework::language! { Lifted extends super::closed {
        Item {
            /// A closure's code: its type, the variables that it captured, its parameter and its body.
            + Code(Name, Type, [Expr], bind Name, in Expr) as "code {0}: {1} =\n    fn {?[{2}] }{3} -> {4}",
        }
        Expr { - Closure, + Make(Name, Type, [Expr]) as "closure({0}{?, {2}})" }
    } }
}

pub mod all {
    use passmill_framework::{Branch, Has, In, convert, language};

    language! { All restores super::lifted {} }

    /// The type of an expression of any typed language.
    pub fn type_of<E: Branch<Shape = forms::ExprShape, Lang: Has<forms::TypeShape>>>(
        expr: E,
    ) -> In<E::Lang, Type> {
        convert(of_expr(of(expr)))
    }

    fn of_expr(expr: Expr) -> Type {
        match expr.view() {
            Truth(_) => bool_type(),
            Prim(op, ..) if op.is_comparison() => bool_type(),
            Num(_) | Prim(..) => int_type(),
            Local(_, ty) | Instance(_, ty) | Closure(_, ty, ..) | Make(_, ty, _) => ty,
            If(_, same, _) | Let(.., same) => of_expr(same),
            Function(_, argument, body) => arrow(argument, of_expr(body)),
            Tuple(parts) => tuple_type(parts.iter().map(of_expr)),
            Call(function, _) if let Arrow(_, result) = of_expr(function).view() => result,
            Part(tuple, at, _) if let TupleType(parts) = of_expr(tuple).view() => parts.to_vec()[at as usize],
            _ => panic!("{expr:?} has no type"),
        }
    }
}

#[test]
fn every_form_has_a_notation() {
    use passmill_framework::Lang;
    assert_eq!(all::All::LANGUAGE.forms_without_notation(), [""; 0]);
}
