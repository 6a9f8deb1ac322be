//! Interned text and names.

use std::cell::Cell;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::str::FromStr;

use rustc_hash::FxBuildHasher;

use crate::field::plain_terminal;
use crate::interner::Interner;
use crate::names::probe;

static TEXTS: Interner<&'static str> = Interner::new();
/// The names whose parts do not fit side by side in a word.
static LONG_NAMES: Interner<(Text, u32)> = Interner::new();
const SERIAL_BITS: u32 = 11;
const IS_LONG: u32 = 1 << 31;

thread_local! {
    /// By hash, with more of it. Passes name the same few things again and again, and threads need not take turns for those.
    static RECENT_TEXTS: [Cell<(u32, Text)>; 2048] = const { [const { Cell::new((0, Text(0))) }; 2048] };
}

/// A string that is data: a literal, a comment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Text(u32);

impl Text {
    /// Interns the text.
    pub fn new(text: &str) -> Text {
        RECENT_TEXTS.with(|recent| {
            let hash = FxBuildHasher.hash_one(text);
            let (recent, mark) = (&recent[hash as usize % recent.len()], (hash >> 32) as u32 | 1);
            let (known_mark, known) = recent.get();
            // `memcmp` is very slow on the dangling pointer of an empty string.
            let is_same = |known: &str| known.len() == text.len() && (text.is_empty() || known == text);
            if known_mark != mark || !is_same(known.as_str()) {
                recent.set((mark, Text(TEXTS.intern(text, || String::leak(text.to_owned())))));
            }
            recent.get().1
        })
    }

    /// The text.
    pub fn as_str(self) -> &'static str {
        TEXTS.get(self.0)
    }
}

/// An identifier. Those from [`fresh`](crate::fresh) have a serial number, so that no user's name equals one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Name(u32);

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        probe::show::<H>(|| self.serial());
        state.write_u32(self.0);
    }
}

impl Name {
    /// A name as a user writes it.
    pub fn new(text: &str) -> Name {
        Name::numbered(text, 0)
    }

    /// A name that differs from every other with that text; serial 0 is the user's.
    pub fn numbered(text: &str, serial: u32) -> Name {
        Name::of_parts(Text::new(text), serial)
    }

    fn of_parts(text: Text, serial: u32) -> Name {
        if serial < 1 << SERIAL_BITS && text.0 < IS_LONG >> SERIAL_BITS {
            return Name(text.0 << SERIAL_BITS | serial);
        }
        Name(IS_LONG | LONG_NAMES.intern(&(text, serial), || (text, serial)))
    }

    #[inline]
    fn parts(self) -> (Text, u32) {
        match self.0 & IS_LONG {
            0 => (Text(self.0 >> SERIAL_BITS), self.0 % (1 << SERIAL_BITS)),
            _ => LONG_NAMES.get(self.0 - IS_LONG),
        }
    }

    /// The text, without the serial number.
    pub fn as_str(self) -> &'static str {
        self.parts().0.as_str()
    }

    /// The serial number.
    #[inline]
    pub fn serial(self) -> u32 {
        self.parts().1
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text::new(text)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&serde_json::Value::from(self.as_str()).to_string())
    }
}

impl FromStr for Text {
    type Err = serde_json::Error;

    /// Reads a JSON string.
    fn from_str(quoted: &str) -> Result<Text, Self::Err> {
        serde_json::from_str::<String>(quoted).map(|text| Text::new(&text))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.serial() {
            0 => out.write_str(self.as_str()),
            serial => write!(out, "{}'{serial}", self.as_str()),
        }
    }
}

/// One token of a program's text, in quotes if it must be.
impl fmt::Debug for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |letter: char| letter.is_alphanumeric() || "_.-#$".contains(letter);
        match self.parts() {
            (text, _) if !text.as_str().is_empty() && text.as_str().chars().all(is_plain) => {
                fmt::Display::fmt(self, out)
            }
            (text, 0) => write!(out, "{text:?}"),
            (text, serial) => write!(out, "{text:?}'{serial}"),
        }
    }
}

impl FromStr for Name {
    type Err = std::num::ParseIntError;

    /// Reads `x`, `x'3` or `"x y"'3`.
    fn from_str(written: &str) -> Result<Name, Self::Err> {
        let numbered = written.rsplit_once('\'').filter(|_| !written.ends_with('"'));
        let (text, serial) = numbered.unwrap_or((written, "0"));
        Ok(Name::numbered(text.parse::<Text>().map_or(text, |unquoted| unquoted.as_str()), serial.parse()?))
    }
}

plain_terminal!(Text, |text| text.0, Text);
plain_terminal!(Name, |name| name.0, Name);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_parts_however_large_its_serial() {
        for serial in [0, 1, (1 << SERIAL_BITS) - 1, 1 << SERIAL_BITS, u32::MAX] {
            let name = Name::numbered("x", serial);
            assert_eq!((name.as_str(), name.serial()), ("x", serial));
            assert_eq!(name, Name::numbered("x", serial));
            assert_ne!(name, Name::numbered("x", serial ^ 1));
        }
    }
}
