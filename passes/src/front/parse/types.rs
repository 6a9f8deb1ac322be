//! Types.

use passmill_framework::{Diagnostic, Name};
use passmill_ir::surface::*;

use super::cursor::{Parse, Parser};
use super::lexer::{Reserved, Token};

impl Parser<'_> {
    /// `: T`
    pub fn annotation(&mut self) -> Parse<Type> {
        self.expect(Token::Colon, "`:` and a type")?;
        self.ty()
    }

    /// An optional is `Named`, as `?` of its type.
    pub fn ty(&mut self) -> Parse<Type> {
        let (start, mut ty) = (self.next, self.definite_type()?);
        if self.eat(Token::Question) {
            ty = named(self.span_from(start), "?".into(), [ty]);
        }
        if matches!(self.peek(0), Token::Question | Token::OrElse) {
            return self.fail(
                Diagnostic::new("an optional cannot hold an optional")
                    .at(self.here(), "")
                    .help("write one `?`"),
            );
        }
        Ok(ty)
    }

    fn definite_type(&mut self) -> Parse<Type> {
        self.nested(|parser| {
            if parser.eat(Token::Reserved(Reserved::Native)) {
                Ok(native_type(parser.string("the target's type, in quotes")?))
            } else if parser.eat(Token::Reserved(Reserved::Enum)) {
                parser.cases()
            } else if parser.eat(Token::OpenRound) {
                Ok(tuple_type(parser.list(Token::CloseRound, Self::ty)?))
            } else if parser.eat(Token::OpenCurly) {
                let field = |parser: &mut Self, name| Ok(field_type(name, parser.annotation()?));
                Ok(record_type(parser.named_list(Token::CloseCurly, "field", field)?))
            } else if parser.is_at(Token::OpenSquare) {
                parser.fail(parser.unexpected("a type").help("write `List<T>`, `Bag<T>` or `Set<T>`"))
            } else {
                let name = Name::new(parser.expect(Token::Word, "a type")?);
                let span = parser.span_from(parser.next - 1);
                Ok(named(span, name, parser.type_arguments()?))
            }
        })
    }

    fn cases(&mut self) -> Parse<Type> {
        let keyword = self.next - 1;
        self.expect(Token::OpenCurly, "`{`")?;
        let cases = self.named_list(Token::CloseCurly, "case", |_, name| Ok(name))?;
        if cases.is_empty() {
            self.report(Diagnostic::new("an enum needs a case").at(self.tokens(keyword, self.next - 1), ""));
        }
        Ok(enum_type(cases))
    }

    fn type_arguments(&mut self) -> Parse<Vec<Type>> {
        if self.eat(Token::Less) { self.list(Token::Greater, Self::ty) } else { Ok(Vec::new()) }
    }
}
