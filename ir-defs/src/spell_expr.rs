//! Expressions as users write them, for suggestions, comments and explanations.

use itertools::Itertools;
use passmill_framework::{Branch, List, Name, collect, free_names, rename_binders, rewrite};

use crate::any::{self, *};
use crate::{
    BinOp, ColumnKind, End, Growth, Keyword, NumberFunction, Primitive, held_type, is_optional_flag, type_of,
};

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
    let mut keys = parts.to_vec();
    let value = keys.pop().map(|value| speller.expr(value, Level::Choice)).unwrap_or_default();
    let order = (kind == ColumnKind::Ordered).then(|| keys.pop()).flatten().map(|order| speller.order(order));
    let keys = keys.into_iter().map(|key| speller.order(key)).collect_vec();
    let what = match (kind, value.as_str()) {
        (ColumnKind::Group, _) => format!("each {value} for"),
        (_, "1" | "1L") => "the count of".to_owned(),
        _ => format!("the sum of {value} for"),
    };
    let by = if keys.is_empty() { String::new() } else { format!(", by {}", keys.join(" and ")) };
    format!("{what} {clauses}{by}{}", order.map(|order| format!(", in order of {order}")).unwrap_or_default())
}

/// A view's loops, around what `rest` makes of its keys and of the part of its rows that is so far from the last.
fn of_view(view: View, from_last: usize, rest: impl Fn(&[Expr], Expr) -> Rows) -> Rows {
    let View(_, rows) = view.view();
    let mut serials = 1..;
    // Those of the view around it start from the same names.
    let depth = depth_of(rows);
    let rows =
        rename_binders(rows, |_| Name::numbered(&"nested ".repeat(depth), serials.next().unwrap_or(0)));
    rewrite!(rows, any {
        before Expr(_) => this,
        before One(MakeTuple(parts)) => {
            let (parts, at) = (parts.to_vec(), parts.len() - 1 - from_last);
            rest(&parts[..at], parts[at])
        }
    })
}

/// One more than the deepest view that the rows read.
fn depth_of(rows: Rows) -> usize {
    1 + collect!(rows, any { stop View(_, rows) => depth_of(rows) }).into_iter().max().unwrap_or(0)
}

fn packed(keys: &[Expr]) -> Expr {
    if let [only] = keys { *only } else { make_tuple(keys.iter().copied()) }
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

impl Growth {
    pub fn spelling(self) -> &'static str {
        if self == Growth::Constant { "O(1)" } else { "O(log n)" }
    }
}

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Choice,
    Logic,
    Comparison,
    OrElse,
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
            let round = if *count < 6 { String::new() } else { (*count / 6 + 1).to_string() };
            text = format!("{}{round}", ["x", "y", "z", "w", "v", "u"][*count % 6]);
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
            At(_, same) | Widen(same) | Coerce(same, _) | LastByKey(same, _) => {
                return self.expr(same, context);
            }
            Not(flag)
                if let GetField(optional, flag) = flag.view()
                    && is_optional_flag(flag) =>
            {
                (Level::Comparison, format!("{} == none", self.expr(optional, Level::Sum)))
            }
            Not(operand) => (Level::Keyword, format!("not {}", self.expr(operand, Level::Keyword))),
            Negate(operand) => (Level::Keyword, format!("-{}", self.atom(operand))),
            Prefix(word, operand) => (Level::Keyword, format!("{} {}", word.spelling(), self.atom(operand))),
            TryPrefix(word, operand) => {
                (Level::Keyword, format!("{}? {}", word.spelling(), self.atom(operand)))
            }
            ArgBest(end, x, xs, key) => (Level::Keyword, self.keyed(end.spelling(), x, key, xs)),
            TryArgBest(end, x, xs, key) => {
                (Level::Keyword, self.keyed(&format!("{}?", end.spelling()), x, key, xs))
            }
            SortedBy(x, xs, key) => (Level::Choice, self.keyed("sorted", x, key, xs)),
            GroupBy(x, xs, key) => (Level::Keyword, self.keyed("group", x, key, xs)),
            Reach(x, xs, next) => (Level::Keyword, self.keyed("reach", x, next, xs)),
            Descending(key) => (Level::Choice, format!("desc {}", self.expr(key, Level::Choice))),
            OrElse(a, b) => (Level::OrElse, self.infix([a, b], "??", Level::Sum)),
            GetField(optional, flag) if is_optional_flag(flag) => {
                (Level::Comparison, format!("{} != none", self.expr(optional, Level::Sum)))
            }
            // Only a conversion reads an optional's value, or makes one.
            GetField(optional, _) if held_type(type_of(optional)).is_some() => {
                self.is_approximate = true;
                return self.expr(optional, context);
            }
            MakeRecord(_) if held_type(type_of(expr)).is_some() => match crate::has_value(expr).view() {
                Bool(false) => (Level::Atom, "none".to_owned()),
                flag => {
                    self.is_approximate |= !matches!(flag, Bool(true));
                    return self.expr(crate::value_of(expr), context);
                }
            },
            Builtin(primitive, operands) => self.builtin(primitive, &operands.to_vec()),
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
            Lookup(cell, _) | Extreme(cell, ..) if let Defined(view, keys) = cell.view() => {
                (Level::Keyword, self.read_of_view(expr, view, keys))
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
            Double(value) => format!("{value:?}"),
            Zero(ty) if crate::has_none(ty) => "none".to_owned(),
            ListOf(elements) => format!("[{}]", self.commas(elements)),
            TryIndex(map, key) => format!("{}.get({})", self.atom(map), self.expr(key, Level::Choice)),
            OnNumbers(function, operands) => {
                let name = match function {
                    NumberFunction::Abs => "abs",
                    NumberFunction::Min => "min",
                    NumberFunction::Max => "max",
                    NumberFunction::Average => "avg",
                };
                format!("{name}({})", self.commas(operands))
            }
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
            KeysOf(view, _) => {
                format!("distinct {}", self.comprehension(of_view(view, 0, |keys, _| one(packed(keys)))))
            }
            Lookup(cell, _) | Members(cell, _) | Between(cell, ..) | Walk(cell, ..) => match cell.view() {
                Cell(_, column, keys) if keys.is_empty() => column.as_str().to_owned(),
                Cell(_, column, keys) => format!("{}[{}]", column.as_str(), self.commas(keys)),
                Defined(view, keys) => format!("({})[{}]", spell_view(view), self.commas(keys)),
            },
            _ => self.elided(),
        }
    }

    /// A key, in which `-1 - x` is what `desc x` has become.
    fn order(&mut self, key: Expr) -> String {
        match key.view() {
            MakeTuple(parts) => format!("({})", parts.iter().map(|part| self.order(part)).join(", ")),
            Binary(BinOp::Sub, top, key) if matches!(top.view(), Int(-1) | Long(-1)) => {
                format!("desc {}", self.expr(key, Level::Keyword))
            }
            _ => self.expr(key, Level::Choice),
        }
    }

    /// A total or an end of a view at some keys, as the query that it answers.
    fn read_of_view(&mut self, read: Expr, view: View, wanted: List<Expr>) -> String {
        let (word, values) = match read.view() {
            Extreme(_, end, _) => (if end == End::Least { "min" } else { "max" }, 1),
            _ => ("sum", 0),
        };
        let rows = of_view(view, values, |keys, value| {
            keys.iter()
                .zip(wanted)
                .rfold(one(value), |rows, (key, wanted)| when(binary(BinOp::Eq, *key, wanted), rows))
        });
        format!("{word} {}", self.comprehension(rows))
    }

    fn builtin(&mut self, primitive: Primitive, operands: &[Expr]) -> (Level, String) {
        let method = match (primitive, operands) {
            (Primitive::Concat, &[a, b]) => return (Level::Sum, self.infix([a, b], "+", Level::Product)),
            (Primitive::Length, &[text]) => return (Level::Keyword, format!("len {}", self.atom(text))),
            (Primitive::Substring, &[text, from, to]) => {
                let [from, to] = [from, to].map(|at| self.expr(at, Level::Logic));
                return (Level::Atom, format!("{}[{from}:{to}]", self.atom(text)));
            }
            (_, &[number]) if primitive.is_conversion() => {
                let ty = crate::spell_type::<Type>(primitive.result(), [].into());
                return (Level::Atom, format!("{ty}({})", self.expr(number, Level::Choice)));
            }
            (Primitive::StartsWith, _) => "starts_with",
            (Primitive::EndsWith, _) => "ends_with",
            (Primitive::Contains, _) => "contains",
            (Primitive::AsciiLower, _) => "ascii_lower",
            _ => return (Level::Atom, self.elided()),
        };
        let arguments = self.commas(operands[1..].iter().copied().collect());
        (Level::Atom, format!("{}.{method}({arguments})", self.atom(operands[0])))
    }

    /// `word {x -> body} xs`
    fn keyed(&mut self, word: &str, name: Name, body: Expr, collection: Expr) -> String {
        let (collection, variable) = (self.atom(collection), self.bind(name));
        let body = self.expr(body, Level::Choice);
        self.scope.pop();
        format!("{word} {{{variable} -> {body}}} {collection}")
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
