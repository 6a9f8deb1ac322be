//! The languages, each a delta of the one before.

pub mod sugar {
    use passmill_framework::{Name, Span, language};
    use passmill_ir::BinOp;

    language! { Sugar {
        Item { Def(Name, Expr) }
        Expr {
            At(Span, Expr), Num(i32), Truth(bool), Var(use Name), Global(Name),
            Not(Expr), Neg(Expr), Prim(BinOp, Expr, Expr), If(Expr, Expr, Expr),
            Fun(bind [Name], in Expr), Call(Expr, Expr), Tuple([Expr]),
            Let(bind Name, Expr, in Expr), Unpack(bind [Name], Expr, in Expr),
        }
    } }
}

pub mod curried {
    passmill_framework::language! { Curried extends super::sugar {
        Expr { - Fun, + Lambda(bind Name, in Expr) }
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
            + Part(Expr, u32, u32),
        }
    } }
}

pub mod typed {
    passmill_framework::language! { Typed extends super::plain {
        Type { IntType, BoolType, TupleType([Type]), Arrow(Type, Type), Generic(u32) }
        Expr {
            - At, - Var, - Global, - Lambda,
            + Local(use Name, Type), + Instance(Name, Type), + Function(bind Name, Type, in Expr),
        }
    } }
}

pub mod closed {
    passmill_framework::language! { Closed extends super::typed {
        Expr {
            - Function,
            /// A function of that type, with the variables that it captures.
            + Closure(bind Name, Type, [Expr], in Expr),
        }
    } }
}

pub mod lifted {
    passmill_framework::language! { Lifted extends super::closed {
        Item {
            /// A closure's code: its type, the variables that it captured, its parameter and its body.
            + Code(Name, Type, [Expr], bind Name, in Expr),
        }
        Expr { - Closure, + Make(Name, Type, [Expr]) }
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
