//! The id of a node.

/// The id of a node of any sort and language. Equality and hashing are structural.
#[derive(Clone, Copy)]
pub struct Raw(pub(super) u32);

impl Raw {
    /// This id as a field of its parent.
    #[inline(always)]
    pub fn word(self) -> u32 {
        self.0
    }

    /// The child that a field holds.
    #[inline(always)]
    pub fn from_word(word: u32) -> Raw {
        Raw(word)
    }
}
