//! The names of the items by which a client walks a query's answer one item at a time.

use passmill_framework::Name;

/// The cursor of a public function that yields. No name of a spec has a space, so none meets these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cursor {
    /// The function.
    pub query: Name,
}

const FIELD_MARK: &str = " cursor_";

impl Cursor {
    /// The cursor whose container, `start` or `advance` has that name.
    pub fn named(name: Name) -> Option<Cursor> {
        let text = name.as_str();
        let query = text.strip_suffix(" cursor");
        let query =
            query.or_else(|| text.strip_prefix("start ")).or_else(|| text.strip_prefix("advance "))?;
        let query = query.strip_suffix(" query").unwrap_or(query);
        Some(Cursor { query: Name::numbered(query, name.serial().checked_sub(1)?) })
    }

    /// Whether a container is that of some cursor.
    pub fn is_container(name: Name) -> bool {
        name.as_str().ends_with(" cursor")
    }

    fn name(self, before: &str, after: &str) -> Name {
        Name::numbered(&format!("{before}{}{after}", self.query.as_str()), self.query.serial() + 1)
    }

    /// Plain `start cursor` is the container of a query `start`.
    fn function(self, verb: &str) -> Name {
        self.name(verb, if self.query.as_str() == "cursor" { " query" } else { "" })
    }

    /// The container that holds a walk's variables.
    pub fn container(self) -> Name {
        self.name("", " cursor")
    }

    /// The function that takes a new cursor and the query's arguments, and does what precedes the first item.
    pub fn start(self) -> Name {
        self.function("start ")
    }

    /// The function that puts the next item in the cursor, and says whether there was one. It is not called after false.
    pub fn advance(self) -> Name {
        self.function("advance ")
    }

    /// What both functions call the cursor, their first parameter. Their other variables have fresh names.
    pub fn parameter(self) -> Name {
        Name::new("cursor")
    }

    /// The field that holds the item.
    pub fn item(self) -> Name {
        self.field("item", 0)
    }

    /// The field that holds the object's version at the start.
    pub fn version(self) -> Name {
        self.field("version", 0)
    }

    /// Another field, which differs from the rest by its number.
    pub fn field(self, text: &str, number: u32) -> Name {
        Name::numbered(&format!("{}{FIELD_MARK}{text}", self.query.as_str()), number + 1)
    }

    /// What a field is called within its container.
    pub fn own_text(field: Name) -> &'static str {
        field.as_str().split_once(FIELD_MARK).map_or(field.as_str(), |(_, own)| own)
    }
}
