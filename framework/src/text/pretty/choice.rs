//! Which notation a node has, and what fills its holes.

use std::iter::{successors, zip};

use smallvec::SmallVec;

use crate::notation::{Binding, Hole, Notation, Pattern, Piece};
use crate::store::grow;
use crate::{Field, Form, Kind, Language, Raw, Role, Text};

/// A field, or a part of one.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub role: Role,
    pub kind: &'static Kind,
    pub word: u32,
    /// The innermost of [`Chosen::scopes`] that it is in.
    pub scope: Option<u8>,
}

/// A node that declares names, as one of its fields sees it.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub node: Raw,
    /// False if the field only declares them.
    pub is_seen: bool,
    pub outer: Option<u8>,
}

/// A notation whose pattern has matched.
pub(super) struct Chosen {
    pub notation: &'static Notation,
    pub values: SmallVec<[Value; 4]>,
    pub scopes: SmallVec<[Scope; 2]>,
}

/// For each tag, its notations in the order that they are tried.
pub(crate) struct Notations<'a> {
    pub language: &'a Language,
    by_tag: Vec<SmallVec<[&'static Notation; 2]>>,
}

impl Scope {
    /// That of a node's field, if it declares or sees the node's names.
    pub fn of_field(node: Raw, form: &Form, at: usize, outer: Option<u8>) -> Option<Scope> {
        let is_involved = form.scoped != 0 && (form.scoped | form.binds | form.labels) >> at & 1 == 1;
        is_involved.then_some(Scope { node, is_seen: form.scoped >> at & 1 == 1, outer })
    }
}

impl Value {
    /// What a list, an option or a tuple holds.
    pub fn parts(self) -> impl ExactSizeIterator<Item = Value> {
        let holder = Raw::from_word(self.word).node();
        (0..holder.len()).map(move |at| {
            let (role, kind) = self.kind.part(self.role, at);
            Value { role, kind, word: holder.word(at), ..self }
        })
    }
}

impl Chosen {
    pub fn hole(&self, at: u8) -> (&'static Hole, Value) {
        let hole = &self.notation.holes[usize::from(at)];
        (hole, self.values[usize::from(hole.value)])
    }
}

impl<'a> Notations<'a> {
    pub fn new(language: &'a Language) -> Self {
        let mut by_tag = vec![SmallVec::<[&Notation; 2]>::new(); language.forms.len()];
        for notation in successors(Some(language), |delta| delta.parent).flat_map(|delta| delta.notations) {
            by_tag[usize::from(notation.tag)].push(notation);
        }
        for form in language.forms {
            if let Some(earlier) = predecessor(language, form) {
                let inherited = by_tag[usize::from(earlier.tag)].clone();
                by_tag[usize::from(form.tag)].extend(inherited);
            }
        }
        for notations in &mut by_tag {
            notations.truncate(notations.iter().take_while(|notation| !notation.is_total).count() + 1);
        }
        Notations { language, by_tag }
    }

    pub fn of(&self, form: &Form) -> &[&'static Notation] {
        &self.by_tag[usize::from(form.tag)]
    }

    pub fn form(&self, node: Raw) -> &'static Form {
        self.language.form(&node.node()).unwrap_or_else(|| self.language.refuse(node.node().tag()))
    }

    pub(super) fn choose(&self, node: Raw) -> Option<Chosen> {
        self.of(self.form(node)).iter().find_map(|notation| {
            let mut chosen = Chosen { notation, values: SmallVec::new(), scopes: SmallVec::new() };
            self.match_fields(notation.fields, node, None, &mut chosen).then_some(chosen)
        })
    }

    fn match_fields(&self, patterns: &[Pattern], raw: Raw, outer: Option<u8>, chosen: &mut Chosen) -> bool {
        let (form, node) = (self.form(raw), raw.node());
        zip(patterns, form.fields).enumerate().all(|(at, (pattern, kind))| {
            let own = Scope::of_field(raw, form, at, outer).map(|scope| {
                chosen.scopes.push(scope);
                chosen.scopes.len() as u8 - 1
            });
            let value = Value { role: form.roles[at], kind, word: node.word(at), scope: own.or(outer) };
            self.matches(pattern, value, chosen)
        })
    }

    fn matches(&self, pattern: &Pattern, value: Value, chosen: &mut Chosen) -> bool {
        match *pattern {
            Pattern::Any => true,
            Pattern::Value(inner) => {
                chosen.values.push(value);
                self.matches(inner, value, chosen)
            }
            Pattern::Terminal(test) => test(value.word),
            Pattern::Either(choices) => choices.iter().any(|choice| self.matches(choice, value, chosen)),
            Pattern::Elements(patterns) => {
                value.parts().len() == patterns.len()
                    && zip(patterns, value.parts()).all(|(pattern, part)| self.matches(pattern, part, chosen))
            }
            Pattern::Form(tag, fields) => {
                let has_tag = |node: &Raw| {
                    successors(Some(self.form(*node)), |form| predecessor(self.language, form))
                        .any(|form| form.tag == tag)
                };
                let found =
                    successors(Some(Raw::from_word(value.word)), |node| self.unwrap(*node)).find(has_tag);
                found.is_some_and(|node| self.match_fields(fields, node, value.scope, chosen))
            }
        }
    }

    /// What a wrapper such as `At(Place, Expr)` holds. A pattern sees through it, as a reader does.
    fn unwrap(&self, node: Raw) -> Option<Raw> {
        let form = self.form(node);
        let is_transparent = |notation: &Notation| matches!(notation.binding, Binding::Transparent);
        self.of(form).iter().find(|notation| is_transparent(notation))?;
        let (_, inner) = grow(|| self.choose(node)).filter(|it| is_transparent(it.notation))?.hole(0);
        (inner.scope.is_none() && inner.kind.sort() == Some(form.sort)).then(|| Raw::from_word(inner.word))
    }

    /// Whether there is nothing in it to show.
    pub(super) fn is_empty(&self, value: Value) -> bool {
        match value.kind {
            Kind::Terminal(terminal) => match terminal.spellings.get(value.word as usize) {
                Some((text, _)) => text.is_empty(),
                None => terminal.name == "Text" && Text::decode(value.word).as_str().is_empty(),
            },
            Kind::Sort(_) => self.choose(Raw::from_word(value.word)).is_some_and(|chosen| {
                chosen.notation.pieces.iter().all(|piece| match *piece {
                    Piece::Hole(at) | Piece::Optional(at, _) => grow(|| self.is_empty(chosen.hole(at).1)),
                    _ => false,
                })
            }),
            Kind::Tuple(_) => false,
            Kind::List(_) | Kind::Optional(_) => {
                value.parts().all(|part| part.kind.sort().is_some() && self.is_empty(part))
            }
        }
    }
}

/// The form that this one refines, if they differ only in their sorts, so that a notation fits both.
fn predecessor(language: &Language, form: &Form) -> Option<&'static Form> {
    let earlier = language.forms[usize::from(form.refines?)];
    let is_alike =
        earlier.fields.len() == form.fields.len() && zip(earlier.fields, form.fields).all(have_one_shape);
    is_alike.then_some(earlier)
}

fn have_one_shape(kinds: (&Kind, &Kind)) -> bool {
    match kinds {
        (Kind::Sort(_), Kind::Sort(_)) => true,
        (Kind::Terminal(a), Kind::Terminal(b)) => (a.name, a.cases) == (b.name, b.cases),
        (Kind::List(a), Kind::List(b)) | (Kind::Optional(a), Kind::Optional(b)) => have_one_shape((a, b)),
        (Kind::Tuple(a), Kind::Tuple(b)) => {
            a.len() == b.len() && zip(*a, *b).all(|((_, a), (_, b))| have_one_shape((a, b)))
        }
        _ => false,
    }
}
