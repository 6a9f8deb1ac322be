//! The text that tokens carry into the IR. None of it depends on how the file was laid out or saved.

use itertools::Itertools;
use passmill_framework::with_line_feeds;

use super::lexer::{Lexeme, Token};

/// A string literal's value, or the escape that is wrong. The escapes are Python's, as in Cozy.
pub fn unquote(literal: &str) -> Result<String, String> {
    let (mut value, mut rest) = (String::new(), &literal[1..literal.len() - 1]);
    while let Some((plain, escape)) = rest.split_once('\\') {
        value.push_str(plain);
        let coded = |digits: std::ops::Range<usize>, radix| {
            let written =
                escape.get(digits.clone()).filter(|text| text.chars().all(|digit| digit.is_digit(radix)));
            let character = written.and_then(|text| char::from_u32(u32::from_str_radix(text, radix).ok()?));
            let wrong = || format!("\\{}", String::from_iter(escape.chars().take(digits.end)));
            character.map(|character| (character, digits.end)).ok_or_else(wrong)
        };
        let (character, length) = match escape.chars().next().unwrap_or_default() {
            same @ ('\\' | '"' | '\'') => (same, 1),
            'a' => ('\x07', 1),
            'b' => ('\x08', 1),
            'f' => ('\x0c', 1),
            'n' => ('\n', 1),
            'r' => ('\r', 1),
            't' => ('\t', 1),
            'v' => ('\x0b', 1),
            'x' => coded(1..3, 16)?,
            'u' => coded(1..5, 16)?,
            'U' => coded(1..9, 16)?,
            '0'..='7' => coded(0..escape.chars().take(3).take_while(|digit| digit.is_digit(8)).count(), 8)?,
            _ => ('\\', 0),
        };
        value.push(character);
        rest = &escape[length..];
    }
    Ok(value + rest)
}

/// The lines of a doc comment, without the margin and its stars.
pub fn documentation(comment: &str) -> String {
    let line = |line: &str| {
        let line = line.trim();
        let starred = line.strip_prefix("* ").or((line == "*").then_some(""));
        starred.unwrap_or(line).to_owned()
    };
    with_line_feeds(comment).lines().map(line).join("\n").trim().to_owned()
}

/// What is between `{{` and `}}`.
pub fn code(token: &str) -> String {
    with_line_feeds(&token[2..token.len() - 2]).replace("\r\n", "\n")
}

/// An expression's tokens, with the usual spaces.
pub fn spell(lexemes: &[Lexeme]) -> String {
    use Token::*;
    let (mut text, mut previous, mut glued) = (String::new(), End, true);
    for &Lexeme { token, text: written, .. } in lexemes {
        let follows_operand = previous.ends_operand() && previous != CloseCurly;
        let attaches = matches!(token, Dot | Comma | CloseRound | CloseSquare | CloseCurly)
            || (token == Question && previous.is_keyword() && !follows_operand)
            || (matches!(token, OpenRound | OpenSquare) && follows_operand);
        text.extend([if glued || attaches { "" } else { " " }, written]);
        glued = token == Dot || token.nesting() > 0 || (token == Minus && !follows_operand);
        previous = token;
    }
    text
}
