//! After an edit, a method whose text is the same is not read again. Spans count from its name, so its tree is the same.

use passmill_framework::Text;
use passmill_ir::surface::Item;

use super::cursor::{Method, Parse, Parser};

impl Parser<'_> {
    /// The method that starts at the token `first` and whose name has just been read. `rule` reads the rest.
    pub fn method(
        &mut self,
        (first, doc): (usize, Text),
        limits: &mut Vec<Item>,
        rule: impl FnOnce(&mut Self, &mut Vec<Item>) -> Parse<Item>,
    ) -> Parse<Item> {
        let (key, setting) = (self.item.0, (doc, self.declares_desc));
        let (old_text, old_methods) = self.earlier;
        let bytes_to = |parser: &Self, seen: usize| {
            Some(parser.lexemes[first].bytes.start..parser.lexemes.get(first + seen)?.bytes.end)
        };
        if let Some(old) = old_methods.and_then(|methods| methods.get(&key))
            && let Some(bytes) = bytes_to(self, old.seen)
            && (old.setting, &old_text[old.bytes.clone()]) == (setting, &self.source[bytes.clone()])
        {
            self.next = first + old.length;
            limits.clone_from(&old.limits);
            self.methods.insert(key, Method { bytes, ..old.clone() });
            return Ok(old.item);
        }
        self.furthest.set(self.next);
        let item = rule(self, limits)?;
        let seen = self.furthest.get().max(self.next).min(self.lexemes.len() - 1) - first;
        if let Some(bytes) = bytes_to(self, seen).filter(|_| self.errors.is_empty()) {
            let (length, limits) = (self.next - first, limits.clone());
            self.methods.insert(key, Method { bytes, seen, length, setting, item, limits });
        }
        Ok(item)
    }
}
