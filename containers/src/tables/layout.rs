//! The container of one configuration: a `Table` that gives each key a slot, and columns that keep their cells there.

use std::cell::RefCell;
use std::mem::discriminant;
use std::rc::Rc;

use heck::ToSnakeCase;
use itertools::Itertools;
use passmill_framework::Name;
use passmill_ir::Distribution;
use passmill_ir::loops::*;
use rustc_hash::FxHashMap;

use super::configuration::{Configuration, Contents, Plan};
use super::needs::{Need, Needs};
use crate::specialize::{Instance, MethodKey, Placement, Specializer, title, type_value};
use crate::template::{Outcome, syntax};

pub struct Layout {
    pub ty: Type,
    pub configuration: Configuration,
    /// None, if there is no key, or if the one column takes each key as its slot.
    pub table: Option<Rc<Instance>>,
    /// None, if the table tells all that there is to know of a key.
    pub columns: Vec<Rc<Instance>>,
    /// What sets each column apart, if there are several.
    pub labels: Vec<String>,
    pub knows_keys: bool,
    /// The serial of the methods that read and update it, and the name and result of each.
    pub serial: u32,
    pub methods: RefCell<FxHashMap<MethodKey, (Name, Type)>>,
}

/// The arguments of an interface, each by the name that it declares.
macro_rules! arguments {
    ($($name:ident: $value:expr),* $(,)?) => { vec![$((Name::new(stringify!($name)), $value)),*] };
}
pub(crate) use arguments;

impl Layout {
    /// For some tables that have one configuration.
    pub fn new(cx: &Specializer, plans: &[&Plan], is_among_guarded: bool) -> Outcome<Layout> {
        let (configuration, serial) = (plans[0].configuration.clone(), cx.new_serial());
        let text = type_name(cx, plans[0]);
        let ty = container_type(Name::numbered(&text, serial));
        let slots = cx.new_slots("", Some(configuration.key.is_some()));
        let choose = |interface: &str, prefix, arguments| {
            let interface =
                cx.template(interface.into()).expect("the built-in interfaces are in every library");
            cx.choose(
                interface,
                Placement { owner: ty, slots: Some(Rc::clone(&slots)), prefix, arguments, parent: None },
            )
        };

        let Configuration { key, has_rows, key_count, is_bare, is_pinned, is_listed, .. } = configuration;
        let table = key.map(|key| {
            let arguments = arguments![
                Key: type_value(key),
                BARE: bool(is_bare),
                ROWS: bool(has_rows),
                KEY_COUNT: int(key_count),
                AMONG_GUARDED: bool(is_among_guarded),
            ];
            choose(if is_listed { "DenseTable" } else { "Table" }, String::new(), arguments)
        });
        let table = table.transpose()?;
        let says = |name: &str| {
            table
                .as_ref()
                .map(|table| cx.static_frame(table, table.template.span).decide(syntax::word(name.into())))
                .transpose()
        };
        let (labels, methods) = (labels(plans), RefCell::default());
        let mut layout = Layout {
            ty,
            configuration,
            table: None,
            columns: Vec::new(),
            labels,
            knows_keys: false,
            serial,
            methods,
        };
        if let Some((template, arguments)) = keyed_column(&layout.configuration)
            && says("DISPENSABLE")? == Some(true)
        {
            layout.columns.push(choose(template, String::new(), arguments)?);
            cx.lay_out(&layout.columns[0])?;
            cx.add_container(ty, layout.columns[0].template.doc);
            return Ok(layout);
        }
        table.iter().try_for_each(|table| cx.lay_out(table))?;
        let is_many = says("FEW_SLOTS")? == Some(false);
        let has_columns = !(is_bare && says("OMITS_COLUMN")? == Some(true));
        layout.knows_keys = says("KNOWS_KEYS")? == Some(true);

        let (all, mut docs) =
            (&layout.configuration.columns, Vec::from_iter(table.iter().map(|it| it.template.doc)));
        for (contents, label) in all.iter().zip(&layout.labels).filter(|_| has_columns) {
            let (interface, arguments) = interface_of(*contents, is_many);
            // Its members need no prefix unless another column's are like them.
            let is_alone =
                all.iter().filter(|other| discriminant(*other) == discriminant(contents)).count() == 1;
            let column =
                choose(interface, if is_alone { String::new() } else { format!("{label}_") }, arguments)?;
            cx.lay_out_column(&column, !is_pinned)?;
            docs.extend((!matches!(contents, Contents::Total(_))).then_some(column.template.doc));
            layout.columns.push(column);
        }
        cx.seal(&slots, &format!("{}Slot", key.map(|key| title(key, &cx.aliases)).unwrap_or_default()));
        cx.add_container(ty, docs.iter().unique().join("\n").as_str().into());
        Ok(Layout { table, ..layout })
    }
}

/// The template that can be all of a table, if it has just a number or a member for each key.
fn keyed_column(table: &Configuration) -> Option<(&'static str, Vec<(Name, Expr)>)> {
    let key = type_value(table.key?);
    match table.columns[..] {
        [Contents::Total(ty)] if matches!(ty.view(), IntType | LongType) => {
            Some(("KeyedTotal", arguments![Key: key, Amount: type_value(ty), BARE: bool(table.is_bare)]))
        }
        [Contents::Group(member, own @ (Distribution::Unique | Distribution::Sole), _)] => Some((
            "KeyedMember",
            arguments![Key: key, Member: type_value(member), SOLE: bool(own == Distribution::Sole)],
        )),
        _ => None,
    }
}

fn interface_of(contents: Contents, is_many: bool) -> (&'static str, Vec<(Name, Expr)>) {
    let number =
        |ty: Type| (type_value(passmill_ir::number_type(ty)), bool(ty != passmill_ir::number_type(ty)));
    let flag = |needs: Needs, need| bool(needs.has(need));
    let part = |order: Type, at| {
        if let TupleType(parts) = order.view() { parts.get(at).unwrap_or(order) } else { order }
    };
    match contents {
        Contents::Total(ty) => ("Total", arguments![Amount: number(ty).0, EXACT: number(ty).1]),
        Contents::Group(member, distribution, needs) => (
            if distribution == Distribution::Sole { "SoleMember" } else { "Group" },
            arguments![
                Member: type_value(member),
                MANY: bool(is_many),
                SHRINKS: flag(needs, Need::Shrinks),
                SEARCHED: flag(needs, Need::Searched),
                DISTINCT: bool(matches!(distribution, Distribution::Distinct | Distribution::RowNumber)),
                MOSTLY_UNIQUE: bool(distribution == Distribution::MostlyUnique),
                UNIQUE: bool(distribution == Distribution::Unique),
            ],
        ),
        Contents::Ordered { order, amount, member, needs } => (
            // The interface does not offer these.
            if [Need::Lows, Need::Highs, Need::LongPositions].into_iter().any(|need| needs.has(need)) {
                "Tree"
            } else {
                "Ordered"
            },
            arguments![
                Order: type_value(order),
                Lead: type_value(part(order, 0)),
                Peak: type_value(part(order, 1)),
                LOWS: flag(needs, Need::Lows),
                HIGHS: flag(needs, Need::Highs),
                Amount: number(amount).0,
                EXACT: number(amount).1,
                WEIGHTED: bool(is_weighted(contents)),
                RANKED: bool(member.is_some()),
                Member: type_value(member.unwrap_or(int_type())),
                MANY: bool(is_many),
                SHRINKS: flag(needs, Need::Shrinks),
                LEAST: flag(needs, Need::Least),
                GREATEST: flag(needs, Need::Greatest),
                SIZED: flag(needs, Need::Sized),
                SUMS: flag(needs, Need::Sums),
                SEARCHED: flag(needs, Need::Searched),
                ONLY_ENDS: bool(![Need::Sums, Need::Searched, Need::Listed].into_iter().any(|need| needs.has(need))),
            ],
        ),
    }
}

pub fn is_weighted(contents: Contents) -> bool {
    matches!(contents, Contents::Ordered { member: None, amount, needs, .. } if needs.has(Need::Weighted) || amount != int_type())
}

/// Such as `SumsAndTaskGroupsByWorker`.
fn type_name(cx: &Specializer, plan: &Plan) -> String {
    let (configuration, title) = (&plan.configuration, |ty| title(ty, &cx.aliases));
    let plural = if configuration.key.is_some() { "s" } else { "" };
    let noun = |contents: &Contents| match *contents {
        Contents::Total(_) => format!("Total{plural}"),
        Contents::Group(member, ..) => format!("{}Group{plural}", title(member)),
        Contents::Ordered { order, member, .. } => {
            format!("{}Ranking{plural}", title(member.unwrap_or(order)))
        }
    };
    let nouns = configuration.columns.iter().map(noun).unique().join("And");
    let key = match plan.key_types.to_vec()[..] {
        [only] if configuration.key_count != 0 => Some(only),
        _ => configuration.key,
    };
    match key {
        Some(key) if configuration.is_bare => format!("{}Set", title(key)),
        Some(key) => format!("{nouns}By{}", title(key)),
        None => nouns,
    }
}

/// What sets each column apart, if there are several: as little of its name as does, and as all the tables agree on.
fn labels(plans: &[&Plan]) -> Vec<String> {
    let count = plans[0].columns.len();
    let labels = |is_brief: bool| {
        let label = |position: usize| {
            let each =
                plans.iter().map(|plan| label(plan.name.as_str(), plan.columns[position].as_str(), is_brief));
            each.dedup()
                .exactly_one()
                .map_or_else(|_| format!("column{position}"), |label| label.to_snake_case())
        };
        (0..count).map(label).collect_vec()
    };
    match count {
        1 => vec![String::new()],
        _ => Some(labels(true)).filter(|brief| brief.iter().all_unique()).unwrap_or_else(|| labels(false)),
    }
}

/// A column's name without its table's. One that came from another table can do without that table's keys.
fn label(table: &str, column: &str, is_brief: bool) -> String {
    // A filtered view has the name of its user between those of its source and its keys.
    let filtered = table.split_once("_by_").and_then(|(source, keys)| {
        Some(column.strip_prefix(source)?.strip_prefix("_for_")?.split_once(&format!("_by_{keys}"))?.1)
    });
    if let Some(rest) = filtered.or(column.strip_prefix(table)).and_then(|rest| rest.strip_prefix('_')) {
        return rest.to_owned();
    }
    match column.split_once("_by_").zip(column.rsplit_once('_')).filter(|_| is_brief) {
        Some(((source, _), (_, "members"))) => source.to_owned(),
        Some(((source, _), (_, role))) => format!("{source}_{role}"),
        None => column.to_owned(),
    }
}
