//! A counterexample as an error: the line that fails, the state, the call, and what to add.

use indexmap::IndexMap;
use itertools::Itertools;
use passmill_framework::{Diagnostic, Name, collect};
use passmill_ir::typed::{self, *};
use passmill_ir::{element_type, part_types};

use super::domain::Domain;
use super::domain::World;
use super::footprint::Footprint;
use super::problem::Problem;
use super::shrink::shrink;
use super::suggest::missing_assumption;
use super::syntax::contract;
use super::trial::{Failure, Trial, Verdict};
use passmill_interpreter::{Cause, Value};
use passmill_ir::try_spell_expr;

const MOST_SHOWN: usize = 8;
const MOST_HANDLES: usize = 64;

/// None, if the interpreter finds nothing wrong in that world.
pub fn report(problem: &Problem, domain: &Domain, world: World) -> Option<Diagnostic> {
    Trial::with(problem, domain, |trial| {
        let Verdict::Fails(_) = trial.judge(&world) else { return None };
        let world = shrink(world, domain, trial);
        let world = domain.with_plain_nones(&world).unwrap_or(world);
        let Verdict::Fails(failure) = trial.judge(&world) else { return None };
        let mut error = headline(problem, &failure);
        error.notes = Printer { problem, handles: IndexMap::new() }.tell(&world, &failure, trial.outcome());
        let mut error = match (missing_assumption(problem, &failure), problem.subject.view()) {
            (Some(missing), Invariant(..)) => {
                error.help(format!("put `invariant {missing};` before this one"))
            }
            (Some(missing), _) => error.help(format!("add `assume {missing};` to `{}`", problem.name)),
            (None, _) => error.help("rule this out with an `assume`, an `invariant` or a condition"),
        };
        if let (Failure::Fault(fault), Some(help)) = (&failure, &mut error.help)
            && fault.cause == Cause::BestOfNone
        {
            let keyword = keyword_at(problem, fault.span);
            *help = format!("write `{keyword}?`, which then gives `none`; or {help}");
        }
        Some(error)
    })
}

fn headline(problem: &Problem, failure: &Failure) -> Diagnostic {
    let span_of = |expr: Expr| collect!(expr, typed { stop At(span, _) => span }).first().copied();
    let (message, labels) = match failure {
        Failure::Breaks(invariant) => {
            let read = Footprint::read_by(*invariant, &problem.queries);
            let statements = collect!(problem.own_code, typed {
                StmtAt(span, statement) if matches!(statement.view(), Assign(..) | Mutate(..)) => (span, statement),
            });
            let write = statements
                .into_iter()
                .rfind(|(_, write)| Footprint::written_by(*write, &problem.queries).meets(&read));
            let labels =
                [(write.map(|(span, _)| span), "after this"), (span_of(*invariant), "this can be false")];
            (format!("`{}` can break an invariant", problem.name), labels)
        }
        Failure::Fault(fault) => match &fault.cause {
            Cause::Assumption { method, position, .. } => {
                let assumed = contract(problem.queries[method]).1[*position];
                let labels = [(fault.span, "at this call"), (span_of(assumed), "this can be false")];
                (format!("a call of `{method}` can break its assumption"), labels)
            }
            Cause::TheOfMany => (
                "`the` can meet more than one element".to_owned(),
                [(fault.span, "it needs at most one"), (None, "")],
            ),
            _ => (
                format!("`{}` can meet no elements", keyword_at(problem, fault.span)),
                [(fault.span, "it needs at least one"), (None, "")],
            ),
        },
    };
    let located = labels.into_iter().filter_map(|(span, text)| Some((span?, text)));
    located.fold(Diagnostic::new(message), |error, (span, text)| error.at(span, text))
}

fn keyword_at(problem: &Problem, span: Option<passmill_framework::Span>) -> String {
    match problem.written_at(span).map(Expr::view) {
        Some(Prefix(keyword, _)) => keyword.spelling(),
        Some(ArgBest(end, ..)) => end.spelling().to_owned(),
        _ => "min".to_owned(),
    }
}

struct Printer<'a> {
    problem: &'a Problem,
    /// The handles shown so far, with their types. Each is called by its position here.
    handles: IndexMap<usize, Name>,
}

impl Printer<'_> {
    fn tell(mut self, before: &World, failure: &Failure, (state, heap): (&[Value], &[Value])) -> Vec<String> {
        let problem = self.problem;
        let (old_state, arguments) = before.inputs.split_at(problem.state.len());
        let mut given = self.variables(old_state, |at| at < problem.focus || !is_empty(&old_state[at]));
        let arguments =
            arguments.iter().zip(problem.parameters.values()).map(|(value, ty)| self.show(value, *ty));
        let call = format!("{}({})", problem.name, arguments.collect_vec().join(", "));
        given.extend(self.vals(&before.heap, |_| true));
        let mut notes = Vec::new();
        if !given.is_empty() {
            notes.push(format!("state: {}", given.join("\n       ")));
        }
        if !matches!(problem.subject.view(), Invariant(..)) {
            notes.push(format!("call:  {call}"));
        }
        if let Failure::Breaks(_) = failure {
            let mut changed = self.variables(state, |at| state[at] != old_state[at]);
            changed.extend(self.vals(heap, |at| heap[at] != before.heap[at]));
            notes.push(format!("after: {}", changed.join("\n       ")));
        }
        notes
    }

    fn variables(&mut self, values: &[Value], wanted: impl Fn(usize) -> bool) -> Vec<String> {
        let variables = self.problem.state.iter().enumerate().filter(|(at, _)| wanted(*at));
        variables.map(|(at, (name, ty))| format!("{name} = {}", self.show(&values[at], *ty))).collect()
    }

    /// Showing a `val` may bring up more handles, which are shown in turn.
    fn vals(&mut self, heap: &[Value], wanted: impl Fn(usize) -> bool) -> Vec<String> {
        let mut lines = Vec::new();
        for shown in 0..MOST_HANDLES {
            let Some((&at, &name)) = self.handles.get_index(shown) else { break };
            if wanted(at) {
                lines.push(format!(
                    "h{}.val = {}",
                    shown + 1,
                    self.show(&heap[at], self.problem.handles[&name])
                ));
            }
        }
        lines
    }

    fn show(&mut self, value: &Value, ty: Type) -> String {
        match (value, ty.view()) {
            _ if let Some(held) = passmill_ir::held_type(ty) => {
                value.present().map_or("none".to_owned(), |value| self.show(value, held))
            }
            (Value::Handle(0), _) => "null".to_owned(),
            (Value::Handle(_), HandleType(name)) => {
                format!("h{}", self.handles.insert_full(value.handle(), name).0 + 1)
            }
            (Value::Enum(at), EnumType(cases)) => cases.iter().skip(*at as usize).take(1).join(""),
            (Value::Parts(parts), RecordType(fields)) => {
                let fields = parts.iter().zip(fields.iter().map(FieldType::view));
                format!(
                    "{{ {} }}",
                    fields
                        .map(|(part, FieldType(name, ty))| format!("{name} : {}", self.show(part, ty)))
                        .join(", ")
                )
            }
            (Value::Parts(parts), _) => {
                let parts = parts.iter().zip(part_types(ty));
                format!("({})", parts.map(|(part, ty)| self.show(part, ty)).join(", "))
            }
            (Value::Collection(_, elements), _) => {
                let shown =
                    elements.iter().take(MOST_SHOWN).map(|it| self.show(it, element_type(ty))).join(", ");
                match elements.len().saturating_sub(MOST_SHOWN) {
                    0 => format!("[{shown}]"),
                    more => format!("[{shown}, and {more} more]"),
                }
            }
            (Value::Long(n), NativeType(_)) => n.to_string(),
            _ => literal(value).and_then(try_spell_expr).unwrap_or_default(),
        }
    }
}

fn literal(value: &Value) -> Option<Expr> {
    Some(match value {
        Value::Bool(value) => bool(*value),
        Value::Int(value) => int(*value),
        Value::Long(value) => long(*value),
        Value::Float(value) => float(*value),
        Value::Double(value) => double(*value),
        Value::Str(text) => str((**text).into()),
        _ => return None,
    })
}

fn is_empty(value: &Value) -> bool {
    matches!(value, Value::Collection(_, elements) if elements.is_empty())
}
