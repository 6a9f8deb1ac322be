//! What the marks on a form's fields may be, and what follows from them.

use syn::Error;

use crate::declaration::{NewField, NewForm, NewType, Role};
use crate::definition::{Definition, Form};

const MOST_FIELDS: usize = 8;
const MOST_PARTS: usize = 4;

pub const BINDING: &[Role] = &[Role::Bind, Role::Rec, Role::BindLabel];
pub const DEFINING: &[Role] = &[Role::Def, Role::DefLabel];

impl Definition {
    /// The sorts whose nodes can hold a name marked `use` or `set`.
    fn sorts_with_mentions(&self) -> Vec<&str> {
        let mut sorts = Vec::new();
        while let Some(next) = self.sorts().find(|sort| {
            let leads_to_one = |form: &Form| form.mentions || form.holds(|held| sorts.contains(&held));
            !sorts.contains(sort) && self.members(sort).any(|(_, form)| leads_to_one(form))
        }) {
            sorts.push(next);
        }
        sorts
    }
}

impl Form {
    /// Whether a node of it stands for its one `use Name`: all else in it, such as a type, only annotates.
    /// Where several of a sort look so, as `Copy(use Name)` and `Neg(use Name)` do, only a name can tell.
    pub fn is_variable(&self, language: &Definition) -> bool {
        self.reads_one && {
            let sorts = language.sorts_with_mentions();
            let looks_so = |form: &Form| form.reads_one && !form.holds(|held| sorts.contains(&held));
            let alike = language.members(&self.sort).filter(|(_, form)| looks_so(form));
            looks_so(self) && (self.name.ends_with("Var") || alike.count() == 1)
        }
    }
}

impl NewForm {
    pub fn reads_one(&self) -> bool {
        let mut marked = self.fields.iter().flat_map(NewField::parts).filter(|part| part.role != Role::Plain);
        let is_one_name = |field: &NewField| field.role == Role::Use && matches!(field.ty, NewType::Named(_));
        self.fields.iter().any(is_one_name) && marked.nth(1).is_none()
    }

    /// Whether it binds names that no field of its own sees.
    pub fn binds_unseen(&self) -> bool {
        self.has(&[Role::Bind]) && !self.has(&[Role::In, Role::Rec])
    }

    /// Each field, or part of a tuple, that holds a sort, with that sort.
    fn children<'a>(&'a self, language: &Definition) -> impl Iterator<Item = (&'a NewField, String)> {
        self.fields.iter().flat_map(NewField::parts).filter_map(|part| match part.ty.element() {
            NewType::Named(name) if language.has_sort(&name.to_string()) => Some((part, name.to_string())),
            _ => None,
        })
    }

    pub fn sorts_marked(&self, roles: &[Role], language: &Definition) -> Vec<String> {
        self.children(language).filter(|(part, _)| roles.contains(&part.role)).map(|(_, sort)| sort).collect()
    }

    /// Refuses a form where a forgotten mark would leave names that nothing sees.
    fn check_marks(&self, form: &Form, language: &Definition) -> syn::Result<()> {
        let is_in = |sorts: fn(&Form) -> &Vec<String>| {
            language
                .present()
                .flat_map(|(_, holder)| sorts(holder))
                .any(|sort| language.is_within(&form.sort, sort))
        };
        if self.has(&[Role::In, Role::Rec]) {
            return Ok(());
        }
        let is_pattern = is_in(|holder| &holder.bound);
        let lacks_scope = self.binds_unseen() && !is_pattern && !is_in(|holder| &holder.defined);
        let unmarked = Vec::from_iter(self.children(language).filter(|(part, _)| part.marker.is_none()));
        for (part, sort) in unmarked.into_iter().rev() {
            let message = if is_pattern && language.members(&sort).any(|(_, member)| member.exports) {
                format!("mark this `bind` to pass on the names that a `{sort}` declares, or else `plain`")
            } else if lacks_scope && language.sorts_with_mentions().contains(&sort.as_str()) {
                format!(
                    "nothing sees what `{}` binds: mark its scope `in`, or write `def` for `bind`",
                    self.name
                )
            } else {
                continue;
            };
            return Err(Error::new(part.ty.span(), message));
        }
        Ok(())
    }

    pub fn check(&self, form: &Form, language: &Definition) -> syn::Result<()> {
        if let Some(extra) = self.fields.get(MOST_FIELDS) {
            return Err(Error::new(extra.ty.span(), format!("a form has at most {MOST_FIELDS} fields")));
        }
        for (at, field) in self.fields.iter().enumerate() {
            if let Some(name) =
                field.name.as_ref().filter(|_| self.fields[..at].iter().any(|other| other.name == field.name))
            {
                return Err(Error::new(name.span(), format!("`{}` already has a field `{name}`", self.name)));
            }
            for (depth, part) in field.parts().into_iter().enumerate() {
                if let Some(message) = self.fault(part, (depth > 0).then_some(field.role), language) {
                    return Err(Error::new(part.ty.span(), message));
                }
            }
        }
        match &self.fields[..] {
            [first, .., last] if self.looks_like_assignment(first, last, form, language) => {
                let message = "say what this name is: `set Name` if it is a variable that is assigned, \
                               `use Name` if one that is read, or else `plain Name`";
                Err(Error::new(first.ty.span(), message))
            }
            _ => self.check_marks(form, language),
        }
    }

    /// `outer` is the role of the field, for a part of a tuple.
    fn fault(&self, part: &NewField, outer: Option<Role>, language: &Definition) -> Option<&'static str> {
        let (is_name, is_sort, parts) = match part.ty.element() {
            NewType::Named(name) => (name == "Name", language.has_sort(&name.to_string()), None),
            NewType::Tuple(_, parts) => (false, false, Some(parts.len())),
            NewType::List(_) | NewType::Optional(_) => unreachable!("an element is within those"),
        };
        let binds_within = part.parts()[1..].iter().any(|inner| BINDING.contains(&inner.role));
        Some(match (part.role, outer) {
            _ if parts.is_some_and(|count| !(2..=MOST_PARTS).contains(&count)) => {
                "a tuple has two to four parts"
            }
            (_, Some(_)) if part.name.is_some() => {
                "the parts of a tuple have no names: declare a sort for it"
            }
            (Role::In | Role::Rec, Some(_)) => {
                "mark the whole field, or declare a sort whose form has this scope"
            }
            (Role::Use | Role::Set | Role::Jump, Some(Role::In | Role::Rec)) => {
                "a name is used outside its form's scope: declare a sort for this tuple"
            }
            (Role::Use, _) if !is_name => "`use` marks a `Name` or a `Label`",
            (Role::Set, _) if !is_name => "`set` marks a `Name`",
            (Role::Bind | Role::Def, _) if parts.is_some() => {
                "mark a part of the tuple, as in `[(bind Name, Expr)]`"
            }
            (Role::Bind, _) if !is_name && !is_sort => "`bind` marks names, or a sort that binds them",
            (Role::Def, _) if !is_name && !is_sort => "`def` marks names, or a sort that defines them",
            (Role::Rec, _) if !is_sort && !binds_within => {
                "`rec` marks a sort that defines names, or tuples that bind them"
            }
            (Role::In, _) if binds_within => "a field that sees its own names is marked `rec`",
            (Role::In, _) if !is_sort && parts.is_none() => "`in` marks a sort",
            (Role::In, _) if !self.has(BINDING) => "`in` needs a field marked `bind` in the same form",
            _ => return None,
        })
    }

    /// A form such as `Set(Name, Expr)`, whose name renaming would pass over.
    fn looks_like_assignment(
        &self,
        first: &NewField,
        last: &NewField,
        form: &Form,
        language: &Definition,
    ) -> bool {
        let (NewType::Named(name), NewType::Named(value)) = (&first.ty, &last.ty) else { return false };
        let is_held = |sort: &str| language.is_within(&form.sort, sort) && language.holds(sort);
        name == "Name"
            && self.fields.iter().flat_map(NewField::parts).all(|part| part.marker.is_none())
            && language.members(&value.to_string()).any(|(_, form)| form.mentions)
            && language.members(&form.sort).nth(1).is_some()
            && language.sorts().any(is_held)
    }
}
