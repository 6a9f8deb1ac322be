//! What to write in place of what other languages have.

pub const KEY: &str = "a key comes before the collection: `sorted {x -> x.age} xs`, or `{x -> desc x.age}` for the greatest first";
const NO_FAILURE: &str =
    "start the method with `assume condition;`, or give the op a result that says what happened";
const SELECT: &str = "a query is a comprehension: `[x.name | x <- xs, x.age > 18]`";

/// The help for a syntax error at a token, which follows another.
pub fn at_syntax_error(before: &str, token: &str) -> Option<&'static str> {
    Some(match (before, token) {
        _ if [before, token]
            .iter()
            .any(|word| ["select", "from", "where"].contains(&&*word.to_ascii_lowercase())) =>
        {
            SELECT
        }
        ("var" | "val" | "mut" | "auto", _) => "write `let x = ...;`, which can be assigned later",
        ("def" | "fn" | "fun" | "func" | "function", _) => "a method starts with `query` or `op`",
        ("struct" | "record" | "class", _) => {
            "a record is declared as `type T = { a : Int }`, and a spec starts like `Library:`"
        }
        ("lambda" | "by", _) | (_, "desc" | "asc") => KEY,
        ("avg" | "abs", _) => "put its argument in brackets: `avg(xs)`, `abs(x)`",
        ("group" | "reach", _) => "write `group {x -> key} xs`, or `reach {x -> next} xs`",
        (_, "with") => "put braces around both: `{ r with field : value }`",
        ("return", _) => "a query is one expression, with no `return`",
        ("loop", "{") => "write `while true { ... }`",
        ("assert" | "require" | "throw" | "raise", _) => NO_FAILURE,
        ("match" | "switch" | "when", _) => "write `if ... else if ...`, or `condition ? this : that`",
        ("?", ":") => "for a default, write `e ?? default`",
        (_, "!") => "to take an optional's value, write `e ?? default`, or `if let x = e { ... }`",
        ("+", "+") | ("-", ";") => "write `x += 1;` or `x -= 1;`",
        ("==" | "!=", "=") => "write `==` or `!=`",
        ("?", ".") => "take the value first, by `if let x = e { ... }`, or by `x <- e` in a comprehension",
        (")", "->") => "an op's result follows `:`, as in `op f() : Int`",
        (_, "elif" | "elsif") | ("elif" | "elsif", _) => "write `else if`",
        (_, "is") => "to compare, write `==` or `!=`",
        (_, "as") => "to convert, write `Int(e)`, `Long(e)`, `Float(e)` or `Double(e)`",
        (_, "->") => KEY,
        (".", ".") => "there are no ranges; count with `while`, or slice with `xs[a:b]`",
        _ => return None,
    })
}

/// The help for a name that nothing has.
pub fn for_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "null" | "nil" | "None" | "NULL" | "nullptr" | "undefined" | "Nothing" => "write `none`",
        "True" | "False" => "write `true` or `false`",
        "self" | "this" => "state is read by its name alone",
        _ if name.eq_ignore_ascii_case("select") => SELECT,
        _ => return None,
    })
}

/// The help for a method, field or function that nothing has.
pub fn for_operation(name: &str) -> Option<&'static str> {
    Some(match name {
        "length" | "size" | "count" | "len" => "write `len xs`",
        "is_empty" | "isEmpty" | "empty" => "write `empty xs`",
        "push" | "push_back" | "append" | "insert" | "enqueue" | "offer" => {
            "write `xs.add(x);`, or `m[key] = value;`"
        }
        "push_front" | "prepend" | "appendleft" | "unshift" => "write `xs.add_front(x);`",
        "extend" | "addAll" => "write `xs.add_all(ys);`",
        "put" | "set" => "write `m[key] = value;`",
        "pop" | "pop_back" => "read `xs[len xs - 1]`, and then write `xs.remove_back();`",
        "pop_front" | "popleft" | "shift" | "dequeue" | "poll" => {
            "read `xs[0]`, and then write `xs.remove_front();`"
        }
        "delete" | "erase" | "discard" => "write `xs.remove(x);`",
        "clear" => "write `xs = [];`",
        "contains" | "has" | "includes" | "containsKey" | "contains_key" => "write `x in xs`",
        "keys" => "write `[k | (k, _) <- m]`",
        "values" => "write `[v | (_, v) <- m]`",
        "items" | "entries" => "a comprehension meets a Map's pairs: `[(k, v) | (k, v) <- m]`",
        "filter" | "map" | "where" => "write a comprehension: `[f(x) | x <- xs, condition]`",
        "sort" | "sort_by" | "sortBy" | "sortedBy" => "write `sorted {x -> key} xs`",
        "group_by" | "groupBy" => "write `group {x -> key} xs`",
        "first" | "head" | "front" | "find" => "write `xs[0]` of a List, or `the? xs`",
        "last" | "back" => "write `xs[len xs - 1]`",
        "take" | "limit" | "substring" | "substr" | "slice" => "write `xs[from:to]`",
        "lower" | "toLowerCase" | "to_lowercase" | "lowercase" => "write `s.ascii_lower()`",
        "startsWith" | "startswith" => "write `s.starts_with(p)`",
        "endsWith" | "endswith" => "write `s.ends_with(p)`",
        "unwrap" | "unwrap_or" | "getOrDefault" | "getOrElse" | "orElse" => "write `e ?? default`",
        "is_some" | "is_none" | "isPresent" => "write `e != none` or `e == none`",
        "Some" | "some" | "Just" => "a value is accepted as it is where an optional is wanted",
        "mean" | "average" => "write `avg(xs)`",
        "floor" | "ceil" | "round" | "trunc" => "`Int(e)` and `Long(e)` cut toward zero",
        "String" | "str" | "to_string" | "toString" => "a number becomes a String only by an `extern`",
        "range" => "there are no ranges; count with `while`",
        _ => return None,
    })
}
