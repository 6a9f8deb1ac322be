//! Splits a `.low` file into definitions, the first time that it is used.

use std::sync::OnceLock;

use indexmap::IndexMap;
use logos::Logos;
use rustc_hash::FxBuildHasher;

#[derive(Logos, PartialEq)]
#[logos(skip r"\s+")]
enum Token {
    #[regex(r"//[^\n]*", allow_greedy = true)]
    Comment,
    #[regex(r"[0-9A-Za-z_]+|[-+*/&|^=!<>]=?|[-+*/]!|>>>|<<|&&|\|\||->|\.\.|[~?:;,.()\[\]{}]")]
    Code,
}

/// A `.low` file.
pub struct Source {
    text: &'static str,
    definitions: OnceLock<IndexMap<&'static str, Definition, FxBuildHasher>>,
}

#[derive(Default)]
pub struct Definition {
    pub keyword: &'static str,
    pub name: &'static str,
    pub doc: String,
    /// What follows the name.
    pub tokens: Vec<&'static str>,
}

impl Source {
    pub const fn new(text: &'static str) -> Source {
        Source { text, definitions: OnceLock::new() }
    }

    pub(super) fn definitions(&self) -> &IndexMap<&'static str, Definition, FxBuildHasher> {
        self.definitions.get_or_init(|| {
            let (mut all, mut current, mut depth) = (IndexMap::default(), Definition::default(), 0);
            for (token, span) in Token::lexer(self.text).spanned() {
                let text = &self.text[span];
                if token.expect("a token of the container language") == Token::Comment {
                    if let Some(line) = text.strip_prefix("/// ") {
                        current.doc = format!("{} {line}", current.doc).trim_start().to_owned();
                    }
                } else if current.keyword.is_empty() {
                    current.keyword = text;
                } else if current.name.is_empty() {
                    current.name = text;
                } else {
                    current.tokens.push(text);
                    depth += i32::from(text == "{") - i32::from(text == "}");
                    if depth == 0 && matches!(text, "}" | ";") {
                        all.insert(current.name, std::mem::take(&mut current));
                    }
                }
            }
            all
        })
    }
}
