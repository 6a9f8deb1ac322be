//! What stands between a rewrite's node, or a pass's name, and its cases.

use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Ident, Pat, Path, Token, bracketed, token};

/// `source -> target, option, ..`, where all but the source may be left out.
pub struct Signature {
    pub source: Path,
    pub target: Path,
    /// Every form needs a case.
    pub exhaustive: bool,
    pub until_fixed: Option<Ident>,
    pub giving: Option<syn::Type>,
    pub images: Vec<WrittenImage>,
    /// Methods of `Pass` to call: `optional` and `sharing`.
    pub traits: Vec<Ident>,
    pub context: Option<Context>,
}

/// `Atom -> Arg`, or `Stmt -> [Instr]`
pub struct WrittenImage {
    pub from: Ident,
    pub to: Ident,
    pub is_list: bool,
}

/// `with name = summarize`, or `with name in split`
pub struct Context {
    pub keyword: Ident,
    pub pattern: Pat,
    pub is_split: bool,
    pub function: Expr,
}

impl Parse for Signature {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let source = input.call(Path::parse_mod_style)?;
        let target = match input.parse::<Option<Token![->]>>()? {
            Some(_) => input.call(Path::parse_mod_style)?,
            None => source.clone(),
        };
        let (images, traits) = (Vec::new(), Vec::new());
        let mut signature = Signature {
            source,
            target,
            exhaustive: false,
            until_fixed: None,
            giving: None,
            images,
            traits,
            context: None,
        };
        loop {
            input.parse::<Option<Token![,]>>()?;
            if input.peek(token::Brace) {
                return Ok(signature);
            }
            signature.parse_option(input)?;
        }
    }
}

impl Signature {
    fn parse_option(&mut self, input: ParseStream) -> syn::Result<()> {
        let word: Ident = input.parse()?;
        if input.parse::<Option<Token![->]>>()?.is_some() {
            let is_list = input.peek(token::Bracket);
            let to = if is_list {
                let element;
                bracketed!(element in input);
                element.parse()?
            } else {
                input.parse()?
            };
            self.images.push(WrittenImage { from: word, to, is_list });
            return Ok(());
        }
        match word.to_string().as_str() {
            "exhaustive" => self.exhaustive = true,
            "until_fixed" => self.until_fixed = Some(word),
            "optional" | "sharing" => self.traits.push(word),
            "giving" if self.giving.is_none() => self.giving = Some(input.parse()?),
            "with" if self.context.is_none() => {
                let pattern = Pat::parse_single(input)?;
                let is_split = input.parse::<Option<Token![in]>>()?.is_some();
                if !is_split {
                    input.parse::<Token![=]>()?;
                }
                let function = Expr::parse_without_eager_brace(input)?;
                self.context = Some(Context { keyword: word, pattern, is_split, function });
            }
            "giving" | "with" => {
                return Err(Error::new(word.span(), format!("`{word}` is said once: use a tuple")));
            }
            _ => {
                let known =
                    "`exhaustive`, `until_fixed`, `giving`, `with`, `optional`, `sharing` or `Sort -> Sort`";
                return Err(Error::new(word.span(), format!("expected {known}")));
            }
        }
        Ok(())
    }
}
