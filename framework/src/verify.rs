//! The check that a program holds the sorts that its language declares.

use crate::store::LIST;
use crate::{Form, Kind, Language, Raw, Role};

impl Language {
    /// Fails if some field of a program holds what its form does not declare, such as an `Expr` for an `Atom`.
    pub fn check_sorts(&self, program: Raw) -> Result<(), String> {
        let item_kind = Kind::Sort(self.item_sort());
        self.items(program).try_for_each(|item| {
            let mut pending = vec![(None, &item_kind, item)];
            while let Some((holder, kind, raw)) = pending.pop() {
                let (node, form) = (raw.node(), self.form(&raw.node()).filter(|form| self.has(form)));
                let fits = match kind {
                    Kind::Sort(sort) => form.is_some_and(|form| {
                        self.is_within(form.sort, sort) && form.fields.len() == node.len()
                    }),
                    Kind::Optional(_) => node.tag() == LIST && node.len() <= 1,
                    Kind::Tuple(parts) => node.tag() == LIST && node.len() == parts.len(),
                    Kind::List(_) | Kind::Terminal(_) => node.tag() == LIST,
                };
                let part = |at| form.map_or_else(|| kind.part(Role::Plain, at).1, |form| &form.fields[at]);
                if !fits
                    || (0..node.len()).any(|at| node.is_child(at) == matches!(part(at), Kind::Terminal(_)))
                {
                    let found = if node.tag() == LIST {
                        "a list"
                    } else {
                        form.map_or("a foreign form", |form| form.name)
                    };
                    let holder = holder
                        .map_or("the program".to_owned(), |form: &Form| format!("`{}`", form.declaration()));
                    return Err(self.blame_item(
                        item,
                        format!("{holder} holds {found} in place of `{}`", kind.declaration()),
                    ));
                }
                let children = (0..node.len()).filter(|&at| node.is_child(at));
                pending.extend(children.map(|at| (form.or(holder), part(at), Raw::from_word(node.word(at)))));
            }
            Ok(())
        })
    }

    pub(crate) fn blame_item(&self, item: Raw, why: String) -> String {
        match self.item_name(item) {
            Some(name) => format!("in `{name}`, {why}"),
            None => why,
        }
    }
}
