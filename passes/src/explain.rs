//! Says what the optimizer chose, and what each method costs.

use itertools::Itertools;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, Span, collect, rewrite};
use passmill_ir::indexed::{self, *};
use passmill_ir::{column_name, kernel};
use rustc_hash::FxHashMap;

use crate::analysis::cost::costs;
use crate::analysis::live_state::live_state;
use crate::optimize::{Checking, judgements};

const LEGEND: &str = "Each cost is the worst for a call on n elements, with the growth of tables amortized.";

/// The representation, and each method's cost. `program` is what the optimizer made of `spec`, and `text` gives the
/// spec's own words at a span.
pub fn explain<'a>(
    spec: List<kernel::Item>,
    checking: Checking,
    program: List<Item>,
    text: impl Fn(Span) -> Option<&'a str>,
) -> String {
    let unchecked = rewrite!(program, indexed {
        Require(_, _, answer) => answer,
        If(_, Fail(_), _) | If(_, _, Fail(_)) => block([]),
    });
    let [kept, kept_unchecked] = [program, unchecked].map(live_state);
    let [searched, searched_unchecked] = [program, unchecked].map(searched_groups);
    let for_checks = |name: Name| match name {
        _ if kept.contains(&name) && !kept_unchecked.contains(&name) => {
            " It is kept only to check assumptions."
        }
        _ if searched.contains(&name) && !searched_unchecked.contains(&name) => {
            " It is searched only to check assumptions."
        }
        _ => "",
    };
    let state = collect!(program, indexed {
        stop State(name, _) => Origin::of(this).mark(match for_checks(name) {
            "" => format!("  {}: kept as it is", name.as_str()),
            why => format!("  {}: kept as it is.{why}", name.as_str()),
        }),
        stop Table { name, comment, keys, columns, .. } => {
            let line = |(line, column)| format!("\n    {}. {line}{}", container(column), for_checks(column_name(column)));
            let entries = if keys.is_empty() { "one entry" } else { "an entry for each key" };
            let columns = comment.as_str().lines().zip(columns).map(line);
            Origin::of(this).mark(format!("  {}: {entries}{}", name.as_str(), columns.format("")))
        },
        stop Query(..) | Op(..),
    });
    let judgements = judgements(spec, checking);
    let origins =
        collect!(program, indexed { stop Query(name, ..) | Op(name, ..) => (name, Origin::of(this)) });
    let origins = FxHashMap::from_iter(origins);
    let methods = costs(program).into_iter().map(|(name, cost)| {
        let notes = judgements.get(&name).into_iter().flatten().map(|note| format!("\n    {note}"));
        let scans = cost.scans.iter().map(|scan| {
            let quote = scan.span.and_then(&text).map(on_one_line);
            let help = scan.help().map(|help| format!("\n    help: {help}")).unwrap_or_default();
            scan.origin.mark(format!("\n    {}{help}", scan.describe(quote.as_deref())))
        });
        let scans = scans.unique();
        origins[&name].mark(format!("  {}: {cost}{}{}", name.as_str(), notes.format(""), scans.format("")))
    });
    let state = if state.is_empty() { "  none: no query reads any".to_owned() } else { state.join("\n") };
    format!("State\n{state}\n\nMethods\n{}\n\n{LEGEND}\n", methods.format("\n"))
}

/// A control character would reach the terminal, or be read as the mark of an origin.
fn on_one_line(quote: &str) -> String {
    const LONGEST: usize = 72;
    let words = quote.replace(char::is_control, " ").split_whitespace().join(" ");
    match words.char_indices().nth(LONGEST) {
        Some((end, _)) => {
            format!("{} ...", words[..end].rsplit_once(' ').map_or(&words[..end], |(whole, _)| whole))
        }
        None => words,
    }
}

fn searched_groups(program: List<Item>) -> Vec<Name> {
    collect!(program, indexed { Contains(Cell { column, .. }, _) => column })
}

fn container(column: Column) -> &'static str {
    match column.view() {
        Total(_, ty) if ty != passmill_ir::number_type(ty) => "An exact total",
        Total(..) => "A total",
        Flag(_) => "A flag",
        Group(..) => "A group",
        Ordered(..) => "An ordered index",
        Ranked(..) => "An ordered index that holds its rows",
    }
}
