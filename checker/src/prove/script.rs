//! An SMT-LIB script under construction. Each term is defined once, under a name.

use std::cell::RefCell;
use std::fmt;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

/// The solver would not get through more.
const MOST_TERMS: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term(usize);

pub const TRUE: Term = Term(0);
pub const FALSE: Term = Term(1);

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Bool,
    /// A signed number of that width. Enums, handles, strings and Natives are numbered too.
    Bits(u32),
    /// A floating-point number of that width.
    Float(u32),
}

pub struct Script {
    declarations: RefCell<IndexSet<String>>,
    terms: RefCell<IndexMap<String, Sort>>,
    assertions: RefCell<IndexSet<Term>>,
}

impl Default for Script {
    fn default() -> Script {
        let terms = ["true", "false"].map(|text| (text.to_owned(), Sort::Bool));
        Script {
            declarations: RefCell::default(),
            terms: RefCell::new(terms.into()),
            assertions: RefCell::default(),
        }
    }
}

impl Script {
    pub fn apply(&self, sort: Sort, function: &str, operands: &[Term]) -> Term {
        let text = match operands {
            [] => function.to_owned(),
            _ => format!("({function} {})", operands.iter().join(" ")),
        };
        Term(self.terms.borrow_mut().insert_full(text, sort).0)
    }

    /// Applies a function about which nothing is known.
    pub fn unknown(&self, sort: Sort, function: &str, operands: &[Term]) -> Term {
        let sorts = operands.iter().map(|operand| self.sort(*operand)).join(" ");
        let (number, _) =
            self.declarations.borrow_mut().insert_full(format!("({sorts}) {sort}) ; {function}"));
        self.apply(sort, &format!("u{number}"), operands)
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.terms.borrow()[term.0]
    }

    pub fn number(&self, width: u32, value: i64) -> Term {
        let bits = value.cast_unsigned() & (u64::MAX >> (64 - width));
        self.apply(Sort::Bits(width), &format!("(_ bv{bits} {width})"), &[])
    }

    pub fn int(&self, value: i64) -> Term {
        self.number(32, value)
    }

    pub fn float_of_bits(&self, bits: Term) -> Term {
        let (Sort::Bits(width) | Sort::Float(width)) = self.sort(bits) else {
            unreachable!("a Bool has no bits")
        };
        self.apply(Sort::Float(width), to_float(width), &[bits])
    }

    pub fn float(&self, width: u32, value: f64) -> Term {
        let bits = if width == 32 { (value as f32).to_bits().into() } else { value.to_bits().cast_signed() };
        self.float_of_bits(self.number(width, bits))
    }

    /// The nearest floating-point number of that width.
    pub fn rounded(&self, width: u32, number: Term) -> Term {
        self.apply(Sort::Float(width), &format!("{} RNE", to_float(width)), &[number])
    }

    pub fn zero(&self, sort: Sort) -> Term {
        match sort {
            Sort::Bool => FALSE,
            Sort::Bits(width) => self.number(width, 0),
            Sort::Float(width) => self.float(width, 0.0),
        }
    }

    pub fn negate(&self, number: Term) -> Term {
        let sort = self.sort(number);
        self.apply(sort, if let Sort::Float(_) = sort { "fp.neg" } else { "bvneg" }, &[number])
    }

    pub fn test(&self, predicate: &str, operands: &[Term]) -> Term {
        self.apply(Sort::Bool, predicate, operands)
    }

    pub fn not(&self, term: Term) -> Term {
        match term {
            TRUE => FALSE,
            FALSE => TRUE,
            _ => self.test("not", &[term]),
        }
    }

    pub fn and(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.connect("and", TRUE, terms)
    }

    pub fn or(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.connect("or", FALSE, terms)
    }

    pub fn implies(&self, premise: Term, conclusion: Term) -> Term {
        self.or([self.not(premise), conclusion])
    }

    fn connect(&self, connective: &str, neutral: Term, terms: impl IntoIterator<Item = Term>) -> Term {
        match terms.into_iter().filter(|term| *term != neutral).unique().collect_vec()[..] {
            [] => neutral,
            [only] => only,
            ref terms if terms.contains(&self.not(neutral)) => self.not(neutral),
            ref terms => self.test(connective, terms),
        }
    }

    pub fn ite(&self, test: Term, yes: Term, no: Term) -> Term {
        match test {
            FALSE => no,
            _ if test == TRUE || yes == no => yes,
            _ => self.apply(self.sort(yes), "ite", &[test, yes, no]),
        }
    }

    pub fn assert(&self, fact: Term) {
        self.assertions.borrow_mut().insert(fact);
    }

    pub fn is_full(&self) -> bool {
        self.terms.borrow().len() > MOST_TERMS
    }

    /// The text, which asks whether the assertions can hold, and if so for the values of `asked`.
    pub fn finish(&self, asked: impl Iterator<Item = Term>) -> Option<String> {
        (!self.is_full()).then_some(())?;
        let (declarations, terms, assertions) =
            (self.declarations.take(), self.terms.take(), self.assertions.take());
        let declarations =
            declarations.iter().enumerate().map(|(at, rest)| format!("(declare-fun u{at} {rest}"));
        let terms = terms
            .iter()
            .enumerate()
            .map(|(at, (text, sort))| format!("(define-fun {} () {sort} {text})", Term(at)));
        let assertions = assertions.iter().map(|fact| format!("(assert {fact})"));
        let questions = format!("(check-sat)\n(get-value ({}))\n", asked.chain([TRUE]).join(" "));
        Some(declarations.chain(terms).chain(assertions).chain([questions]).join("\n"))
    }
}

fn to_float(width: u32) -> &'static str {
    if width == 32 { "(_ to_fp 8 24)" } else { "(_ to_fp 11 53)" }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "t{}", self.0)
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Sort::Bool => out.write_str("Bool"),
            Sort::Bits(width) => write!(out, "(_ BitVec {width})"),
            Sort::Float(width) => write!(out, "Float{width}"),
        }
    }
}
