//! Expressions as users write them, for suggestions, comments and explanations.

use itertools::Itertools;
use passmill_framework::{Branch, List, Name, free_names};

use crate::any::*;
use crate::{BinOp, ColumnKind, End, Keyword};

/// An expression much as a spec would write it. What has no short spelling is left as `..`.
pub fn spell_expr(expr: impl Branch<Shape = forms::ExprShape>) -> String {
    Speller::spell(of(expr)).0
}

/// The same, unless the text could not stand in a spec.
pub fn try_spell_expr(expr: impl Branch<Shape = forms::ExprShape>) -> Option<String> {
    let (text, is_approximate) = Speller::spell(of(expr));
    (!is_approximate).then_some(text)
}

/// What a view holds: `the count of x <- edges, by x.val.src`.
pub fn spell_view(view: impl Branch<Shape = forms::ViewShape>) -> String {
    let (View(kind, rows), mut speller) =
        (of(view).view(), Speller { letters: Some(0), ..Speller::default() });
    let (clauses, head) = speller.clauses(rows);
    let Some(MakeTuple(parts)) = head.map(Expr::view) else { return clauses };
    let mut keys = parts.iter().map(|part| speller.expr(part, Level::Choice)).collect_vec();
    let value = keys.pop().unwrap_or_default();
    let order = (kind == ColumnKind::Ordered).then(|| keys.pop()).flatten();
    let what = match (kind, value.as_str()) {
        (ColumnKind::Group, _) => format!("each {value} for"),
        (_, "1" | "1L") => "the count of".to_owned(),
        _ => format!("the sum of {value} for"),
    };
    let by = if keys.is_empty() { String::new() } else { format!(", by {}", keys.join(" and ")) };
    format!("{what} {clauses}{by}{}", order.map(|order| format!(", in order of {order}")).unwrap_or_default())
}

impl Keyword {
    pub fn spelling(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl End {
    /// The keyword of an `ArgBest`.
    pub fn spelling(self) -> &'static str {
        if self == End::Least { "argmin" } else { "argmax" }
    }
}

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Choice,
    Logic,
    Comparison,
    Sum,
    Product,
    Member,
    Keyword,
    Atom,
}

#[derive(Default)]
struct Speller {
    /// The variables in scope, the innermost last.
    scope: Vec<(Name, String)>,
    /// In a view, whose variables have no names: how many have been given a letter.
    letters: Option<usize>,
    is_approximate: bool,
}

impl Speller {
    fn spell(expr: Expr) -> (String, bool) {
        let mut speller = Speller::default();
        free_names(expr)
            .into_iter()
            .sorted_by_key(|name| name.serial() > 0)
            .for_each(|name| _ = speller.bind(name));
        (speller.expr(expr, Level::Choice), speller.is_approximate)
    }

    /// Brings a variable into scope. One that a pass made up is numbered if it would read as another: `row2`.
    fn bind(&mut self, name: Name) -> String {
        let mut text = name.as_str().to_owned();
        if let Some(count) = &mut self.letters {
            text = ["x", "y", "z", "w", "v", "u"][*count % 6].to_owned();
            *count += 1;
        } else if name.serial() > 0 {
            self.is_approximate = true;
            let mut numbered = (2..).map(|number| format!("{}{number}", name.as_str()));
            while self.scope.iter().any(|(_, taken)| *taken == text) {
                text = numbered.next().unwrap_or_default();
            }
        }
        self.scope.push((name, text.clone()));
        text
    }

    fn expr(&mut self, expr: Expr, context: Level) -> String {
        let (level, text) = match expr.view() {
            At(_, same) | Widen(same) | Coerce(same, _) => return self.expr(same, context),
            Not(operand) => (Level::Keyword, format!("not {}", self.expr(operand, Level::Keyword))),
            Negate(operand) => (Level::Keyword, format!("-{}", self.atom(operand))),
            Prefix(word, operand) => (Level::Keyword, format!("{} {}", word.spelling(), self.atom(operand))),
            Sum(rows) => (Level::Keyword, format!("sum {}", self.comprehension(rows))),
            Exists(rows) => (Level::Keyword, format!("exists {}", self.comprehension(rows))),
            First(rows) => (Level::Keyword, format!("the {}", self.comprehension(rows))),
            Distinct(_, rows) => (Level::Keyword, format!("distinct {}", self.comprehension(rows))),
            Member(x, xs) => (Level::Member, self.infix([x, xs], "in", Level::Atom)),
            Join(a, b) => (Level::Sum, self.infix([a, b], "+", Level::Product)),
            Without(a, b) => (Level::Sum, self.infix([a, b], "-", Level::Product)),
            Implies(a, b) => (Level::Choice, self.infix([a, b], "=>", Level::Comparison)),
            Cond(test, yes, no) => {
                let test = self.expr(test, Level::Logic);
                (Level::Choice, format!("{test} ? {}", self.infix([yes, no], ":", Level::Logic)))
            }
            Binary(op, a, b) => {
                let (level, operands) = match op {
                    BinOp::And | BinOp::Or => (Level::Logic, Level::Comparison),
                    BinOp::Add | BinOp::Sub => (Level::Sum, Level::Product),
                    BinOp::Mul | BinOp::Div | BinOp::Rem => (Level::Product, Level::Keyword),
                    _ => (Level::Comparison, Level::Sum),
                };
                let symbol =
                    ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "and", "or"][op as usize];
                let is_chain = !op.is_comparison() && matches!(a.view(), Binary(own, ..) if own == op);
                let left = self.expr(a, if is_chain { level } else { operands });
                (level, format!("{left} {symbol} {}", self.expr(b, operands)))
            }
            _ => (Level::Atom, self.primary(expr)),
        };
        if level < context { format!("({text})") } else { text }
    }

    fn primary(&mut self, expr: Expr) -> String {
        match expr.view() {
            Bool(value) => value.to_string(),
            Int(value) => value.to_string(),
            Long(value) => format!("{value}L"),
            Float(value) => format!("{value}f"),
            Str(text) => format!("{text:?}"),
            Var(name, _) if let Some((_, text)) = self.scope.iter().rfind(|(own, _)| *own == name) => {
                text.clone()
            }
            Var(name, _) | StateVar(name, _) | EnumCase(name, _) => name.as_str().to_owned(),
            Deref(handle, _) => self.atom(handle) + ".val",
            GetField(whole, field) => self.atom(whole) + "." + field.as_str(),
            GetPart(whole, at) => format!("{}.{at}", self.atom(whole)),
            Index(whole, at) | Element(whole, at) => {
                format!("{}[{}]", self.atom(whole), self.expr(at, Level::Choice))
            }
            MakeTuple(parts) => format!("({})", self.commas(parts)),
            MakeRecord(fields) => {
                let field = |FieldValue(name, value)| format!("{name} : {}", self.expr(value, Level::Choice));
                format!("{{ {} }}", fields.iter().map(FieldValue::view).map(field).join(", "))
            }
            Call(name, arguments, _) | CallExtern(name, arguments, _) => {
                format!("{name}({})", self.commas(arguments))
            }
            Comprehension(rows) | Collect(_, rows) => self.comprehension(rows),
            KeysOf(view, _) => format!("the keys of ({})", spell_view(view)),
            Lookup(cell, _) | Members(cell, _) | Between(cell, ..) | Walk(cell, ..) => match cell.view() {
                Cell(_, column, keys) if keys.is_empty() => column.as_str().to_owned(),
                Cell(_, column, keys) => format!("{}[{}]", column.as_str(), self.commas(keys)),
                Defined(view, keys) => format!("({})[{}]", spell_view(view), self.commas(keys)),
            },
            _ => self.elided(),
        }
    }

    fn elided(&mut self) -> String {
        self.is_approximate = true;
        "..".to_owned()
    }

    fn atom(&mut self, expr: Expr) -> String {
        self.expr(expr, Level::Atom)
    }

    fn infix(&mut self, [a, b]: [Expr; 2], symbol: &str, operands: Level) -> String {
        format!("{} {symbol} {}", self.expr(a, operands), self.expr(b, operands))
    }

    fn commas(&mut self, parts: List<Expr>) -> String {
        parts.iter().map(|part| self.expr(part, Level::Choice)).join(", ")
    }

    fn comprehension(&mut self, rows: Rows) -> String {
        let (depth, (clauses, head)) = (self.scope.len(), self.clauses(rows));
        let head = if let Some(head) = head { self.expr(head, Level::Choice) } else { self.elided() };
        self.scope.truncate(depth);
        if clauses.is_empty() { format!("[{head}]") } else { format!("[{head} | {clauses}]") }
    }

    /// The clauses, whose variables it leaves in scope, and the value of each row if a match gives just one.
    fn clauses(&mut self, mut rows: Rows) -> (String, Option<Expr>) {
        let mut clauses = Vec::new();
        loop {
            let (clause, rest) = match rows.view() {
                For(name, source, rest) => {
                    let source = self.expr(source, Level::Choice);
                    (format!("{} <- {source}", self.bind(name)), rest)
                }
                When(test, rest) => (self.expr(test, Level::Choice), rest),
                One(head) => return (clauses.join(", "), Some(head)),
                _ => return (clauses.join(", "), None),
            };
            clauses.push(clause);
            rows = rest;
        }
    }
}
