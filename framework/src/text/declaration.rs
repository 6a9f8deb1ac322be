//! A language in the syntax of `language!`.

use indexmap::IndexMap;

use super::pretty::Notations;
use crate::notation::Notation;
use crate::{Form, Kind, Language, Namespace, Role};

impl Language {
    /// All its forms, inherited or not.
    pub fn declaration(&self) -> String {
        let inclusions =
            self.inclusions.iter().map(|(outer, inner)| (*outer, format!("        ..{inner},\n")));
        let notations = Notations::new(self);
        let forms = self
            .own_forms()
            .map(|form| (form.sort, documented("", form, notations.of(form).iter().copied())));
        let mut lines: Vec<_> = inclusions.chain(forms).collect();
        lines.sort_by_key(|(sort, _)| self.sorts.iter().position(|other| other == sort));
        declare(self.name.to_owned(), lines.into_iter())
    }

    /// The forms that it removes from its parent, and those that it adds.
    pub fn delta(&self) -> String {
        let Some(parent) = self.parent else { return self.declaration() };
        let added = || self.own_forms().filter(|form| !parent.has(form));
        let removed = parent
            .own_forms()
            .filter(|form| !self.has(form) && added().all(|new| new.refines != Some(form.tag)));
        let included = self.inclusions.iter().filter(|inclusion| !parent.inclusions.contains(inclusion));
        let changes = (removed.map(|form| (form.sort, format!("        - {},\n", form.name))))
            .chain(included.map(|(outer, inner)| (*outer, format!("        + ..{inner},\n"))))
            .chain(added().map(|form| {
                let sign = if form.refines.is_some() { "~ " } else { "+ " };
                (form.sort, documented(sign, form, self.notations.iter().filter(|it| it.tag == form.tag)))
            }))
            .chain(self.notations.iter().filter_map(|notation| {
                let form = self.forms[usize::from(notation.tag)];
                (parent.has(form)).then(|| (form.sort, format!("        {},\n", notation.written)))
            }));
        declare(format!("{} extends {}", self.name, parent.name), changes)
    }
}

fn declare(heading: String, lines: impl Iterator<Item = (&'static str, String)>) -> String {
    let mut sorts: IndexMap<&str, String> = IndexMap::new();
    lines.for_each(|(sort, line)| sorts.entry(sort).or_default().push_str(&line));
    let sorts: String = sorts.iter().map(|(sort, lines)| format!("    {sort} {{\n{lines}    }}\n")).collect();
    format!("{heading} {{\n{sorts}}}\n")
}

fn documented<'a>(sign: &str, form: &Form, notations: impl IntoIterator<Item = &'a Notation>) -> String {
    let doc = if form.doc.is_empty() { String::new() } else { format!("        /// {}\n", form.doc) };
    let (own, patterns): (Vec<_>, Vec<_>) =
        notations.into_iter().map(|notation| notation.written).partition(|line| line.starts_with(' '));
    let patterns = String::from_iter(patterns.iter().map(|line| format!("        {line},\n")));
    format!("{doc}        {sign}{}{},\n{patterns}", form.declaration(), own.concat())
}

impl Form {
    /// Such as `Let(bind Name, Expr, in Expr)`.
    pub fn declaration(&self) -> String {
        let field = |at: usize| match self.field_names[at] {
            "" => marked(self.roles[at], &self.fields[at]),
            name => format!("{name}: {}", marked(self.roles[at], &self.fields[at])),
        };
        let end = if self.falls_through { "" } else { " -> !" };
        match (0..self.fields.len()).map(field).collect::<Vec<_>>().join(", ") {
            fields if fields.is_empty() => format!("{}{end}", self.name),
            fields => format!("{}({fields}){end}", self.name),
        }
    }
}

impl Kind {
    /// Such as `[(bind Name, Expr)]`.
    pub fn declaration(&self) -> String {
        field_type(Role::Plain, self)
    }
}

fn marked(role: Role, kind: &Kind) -> String {
    let word = match role {
        Role::Plain => "",
        Role::Bind | Role::BindLabel => "bind ",
        Role::Def | Role::DefLabel => "def ",
        Role::In => "in ",
        Role::Rec => "rec ",
        Role::Use | Role::Jump => "use ",
        Role::Set => "set ",
    };
    format!("{word}{}", field_type(role, kind))
}

fn field_type(role: Role, kind: &Kind) -> String {
    match kind {
        Kind::Sort(name) => (*name).to_owned(),
        Kind::Terminal(_) if role.namespace() == Namespace::Labels => "Label".to_owned(),
        Kind::Terminal(terminal) => terminal.name.to_owned(),
        Kind::List(element) => format!("[{}]", field_type(role, element)),
        Kind::Optional(element) => format!("{}?", field_type(role, element)),
        Kind::Tuple(parts) => {
            format!(
                "({})",
                parts.iter().map(|(role, kind)| marked(*role, kind)).collect::<Vec<_>>().join(", ")
            )
        }
    }
}
