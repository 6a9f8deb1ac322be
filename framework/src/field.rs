//! What a form can hold: nodes, lists and terminals, each stored as one word.

use crate::Role;
use crate::interner::Interner;
use crate::notation::Spelling;

/// A type that forms can hold. Equal values have equal words. [`terminal!`](crate::terminal) implements it for enums.
#[diagnostic::on_unimplemented(
    message = "a form cannot hold `{Self}`",
    note = "a field is a sort of the language, a `Name`, a `Text`, a number, or an enum made by `terminal!`"
)]
pub trait Field: Copy + 'static {
    /// What stays the same from language to language: `Expr` here has the shape of `Expr` there.
    type Shape;
    /// Its description, for printing and parsing.
    const KIND: Kind;
    /// The word to store.
    fn encode(self) -> u32;
    /// The value of a word that `encode` gave.
    fn decode(word: u32) -> Self;
}

/// What a field holds.
#[derive(Clone, Copy)]
pub enum Kind {
    /// A node of the named sort.
    Sort(&'static str),
    /// A value without children.
    Terminal(Terminal),
    /// Any number of these.
    List(&'static Kind),
    /// None or one, stored as a list.
    Optional(&'static Kind),
    /// One of each, with its mark, stored as a list.
    Tuple(&'static [(Role, Kind)]),
}

/// How a terminal's word is written as text, and read back.
#[derive(Clone, Copy)]
pub struct Terminal {
    /// The name of its type.
    pub name: &'static str,
    /// For an enum, how many cases it has; their words count from 0. For any other type, 0.
    pub cases: u32,
    /// How each of those reads in a notation.
    pub spellings: &'static [Spelling],
    /// Gives one token: no space or bracket, unless within double quotes.
    pub print: fn(u32) -> String,
    /// Reads that token.
    pub parse: fn(&str) -> Option<u32>,
}

impl Kind {
    pub(crate) fn sort(&self) -> Option<&'static str> {
        if let Kind::Sort(sort) = self { Some(sort) } else { None }
    }

    pub(crate) fn is_name(&self) -> bool {
        matches!(self, Kind::Terminal(terminal) if terminal.name == "Name")
    }
}

/// Implements `Field` for a type that has `Display` and `FromStr`.
macro_rules! plain_terminal {
    ($type:ident, $encode:expr, $decode:expr) => {
        impl $crate::Field for $type {
            type Shape = Self;
            const KIND: $crate::Kind = $crate::Kind::Terminal($crate::Terminal {
                name: stringify!($type),
                cases: 0,
                spellings: &[],
                print: |word| format!("{:?}", <Self as $crate::Field>::decode(word)),
                parse: |text| text.parse().ok().map(<Self as $crate::Field>::encode),
            });
            #[inline]
            fn encode(self) -> u32 {
                let encode: fn(Self) -> u32 = $encode;
                encode(self)
            }
            #[inline]
            fn decode(word: u32) -> Self {
                let decode: fn(u32) -> Self = $decode;
                decode(word)
            }
        }
    };
}
pub(crate) use plain_terminal;

/// The values that do not fit in a word, by their bits.
static LONGS: Interner<u64> = Interner::new();

fn long_word(bits: u64) -> u32 {
    LONGS.intern(&bits, || bits)
}

plain_terminal!(bool, u32::from, |word| word != 0);
plain_terminal!(u8, u32::from, |word| word as u8);
plain_terminal!(u32, |value| value, |word| word);
plain_terminal!(i32, i32::cast_unsigned, u32::cast_signed);
plain_terminal!(f32, f32::to_bits, f32::from_bits);
plain_terminal!(u64, long_word, |word| LONGS.get(word));
plain_terminal!(i64, |value| long_word(value.cast_unsigned()), |word| LONGS.get(word).cast_signed());
plain_terminal!(f64, |value| long_word(value.to_bits()), |word| f64::from_bits(LONGS.get(word)));

/// It is written as a string, which is one token whatever it holds.
impl Field for char {
    type Shape = Self;
    const KIND: Kind = Kind::Terminal(Terminal {
        name: "char",
        cases: 0,
        spellings: &[],
        print: |word| serde_json::Value::from(char::decode(word).to_string()).to_string(),
        parse: |text| serde_json::from_str::<char>(text).ok().map(char::encode),
    });

    #[inline]
    fn encode(self) -> u32 {
        self.into()
    }

    #[inline]
    fn decode(word: u32) -> Self {
        char::from_u32(word).unwrap_or_default()
    }
}
