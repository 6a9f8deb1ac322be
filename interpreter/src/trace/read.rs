//! A trace from its text, and back.

use indexmap::IndexMap;
use itertools::Itertools;
use passmill_framework::Name;
use serde_json::{Map, Value as Json, json};

use super::json::{ValueReader, abridged, by_name, unknown, write};
use super::{Call, Handle, Init, Interface, Trace, TraceError};

type Event = Map<String, Json>;

/// The keys that each kind of line may have. The first tells the kind.
const KINDS: [&[&str]; 3] =
    [&["call", "args", "expect", "expect_one_of"], &["new", "type", "val"], &["init"]];

impl Trace {
    /// Reads JSON Lines, up to the first error.
    pub fn read(text: &str, interface: &Interface) -> Result<Trace, TraceError> {
        let mut reader = Reader {
            trace: Trace { interface: interface.clone(), handles: Vec::new(), init: None, calls: Vec::new() },
            names: IndexMap::new(),
            unread: Vec::new(),
        };
        let lines = text.strip_prefix('\u{feff}').unwrap_or(text).lines().zip(1..);
        for (text, line) in lines.filter(|(text, _)| !text.trim().is_empty()) {
            let event = parse(text, line)?;
            reader.event(event, line).map_err(|message| TraceError::on_line(line, message))?;
        }
        reader.finish()
    }

    /// The text that [`Trace::read`] reads.
    pub fn to_text(&self) -> String {
        let Trace { interface, handles, init, calls } = self;
        let made = handles.iter().map(|Handle { name, type_name, val }| {
            json!({"new": name, "type": type_name.as_str(), "val": write(val, interface.handle_types[type_name], handles)})
        });
        let init = init.iter().map(|init| {
            let state = interface.state.iter().zip(&init.state);
            json!({"init": Json::from_iter(state.map(|((name, ty), value)| (name.as_str(), write(value, *ty, handles))))})
        });
        let calls = calls.iter().map(|call| {
            let signature = &interface.methods[&call.method];
            let arguments = call
                .arguments
                .iter()
                .zip(signature.parameters.values())
                .map(|(value, ty)| write(value, *ty, handles));
            let mut event = json!({"call": call.method.as_str(), "args": Json::from_iter(arguments)});
            match (&call.expected[..], signature.result) {
                ([], _) | (_, None) => {}
                ([only], Some(ty)) => event["expect"] = write(only, ty, handles),
                (any, Some(ty)) => {
                    event["expect_one_of"] = any.iter().map(|one| write(one, ty, handles)).collect()
                }
            }
            event
        });
        made.chain(init).chain(calls).map(|event| format!("{event}\n")).collect()
    }
}

fn parse(text: &str, line: usize) -> Result<Event, TraceError> {
    match serde_json::from_str(text) {
        Ok(Json::Object(event)) => Ok(event),
        Ok(other) => {
            Err(TraceError::on_line(line, format!("expected an object, found {}", abridged(&other))))
        }
        Err(error) => {
            let at = text.floor_char_boundary(error.column().saturating_sub(1));
            let message = error.to_string();
            let cause = match text[at..].starts_with(['“', '”', '‘', '’']) {
                true => "a curly quote stands where JSON needs a straight one (\")",
                false => message.split(" at line ").next().unwrap_or_default(),
            };
            let message = format!("this line is not one JSON object: {cause}");
            Err(TraceError { line, column: text[..at].chars().count() + 1, message })
        }
    }
}

struct Reader {
    trace: Trace,
    names: IndexMap<String, Name>,
    /// Each handle's line and `val`. They are read last, since handles may refer to each other.
    unread: Vec<(usize, Json)>,
}

impl Reader {
    fn event(&mut self, event: Event, line: usize) -> Result<(), String> {
        let keys = KINDS.iter().find(|keys| event.contains_key(keys[0]));
        let keys = keys.ok_or("a line needs one of the keys \"call\", \"new\" and \"init\"")?;
        if let Some(extra) = event.keys().find(|key| !keys.contains(&key.as_str())) {
            return Err(format!("in a {:?} line, {}", keys[0], unknown("key", extra, keys.iter().copied())));
        }
        match keys[0] {
            "call" => self.call(&event, line).map(|call| self.trace.calls.push(call)),
            "new" => self.make(event, line),
            _ if self.trace.init.is_some() || !self.trace.calls.is_empty() => {
                Err("\"init\" may come only once, before the first call".into())
            }
            _ => {
                let read = |json: &Json, ty| self.values().argument(json, ty);
                let state = by_name(&event["init"], &self.trace.interface.state, "state variable", read)?;
                self.trace.init = Some(Init { line, state });
                Ok(())
            }
        }
    }

    fn make(&mut self, mut event: Event, line: usize) -> Result<(), String> {
        let val = event.remove("val").ok_or("the key \"val\" is missing")?;
        let (ty, _) = find(&self.trace.interface.handle_types, "handle type", text(&event, "type")?)?;
        let name = text(&event, "new")?;
        if let (at, Some(_)) = self.names.insert_full(name.into(), ty) {
            return Err(format!("the handle {name:?} was already made, on line {}", self.unread[at].0));
        }
        self.unread.push((line, val));
        Ok(())
    }

    fn call(&self, event: &Event, line: usize) -> Result<Call, String> {
        let (method, signature) = find(&self.trace.interface.methods, "public method", text(event, "call")?)?;
        let (given, values) = (array(event, "args")?.unwrap_or_default(), self.values());
        if given.len() != signature.parameters.len() {
            let (wanted, given) = (signature.parameters.len(), given.len());
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(format!("`{method}` takes {wanted} argument{plural}, but is given {given}"));
        }
        let arguments =
            given.iter().zip(signature.parameters.values()).zip(1..).map(|((json, ty), number)| {
                values
                    .argument(json, *ty)
                    .map_err(|error| format!("in argument {number} of `{method}`: {error}"))
            });
        let expected = match (event.get("expect"), array(event, "expect_one_of")?) {
            (Some(_), Some(_)) => return Err("give \"expect\" or \"expect_one_of\", not both".into()),
            (_, Some([])) => return Err("\"expect_one_of\" is empty, so no answer could be right".into()),
            (one, any) => one.into_iter().chain(any.unwrap_or_default()).map(|json| {
                let ty = signature.result.ok_or_else(|| {
                    format!("`{method}` is an op with no result, so it has no answer to expect")
                })?;
                values.value(json, ty).map_err(|error| format!("in the expected answer: {error}"))
            }),
        };
        Ok(Call { line, method, arguments: arguments.try_collect()?, expected: expected.try_collect()? })
    }

    fn values(&self) -> ValueReader<'_> {
        ValueReader { handles: &self.names }
    }

    fn finish(self) -> Result<Trace, TraceError> {
        let handles = self.names.iter().zip(&self.unread).map(|((name, type_name), (line, val))| {
            let val = self.values().value(val, self.trace.interface.handle_types[type_name]);
            let val = val.map_err(|error| TraceError::on_line(*line, format!("in \"val\": {error}")))?;
            Ok(Handle { name: name.clone(), type_name: *type_name, val })
        });
        Ok(Trace { handles: handles.try_collect()?, ..self.trace })
    }
}

fn find<'a, T>(known: &'a IndexMap<Name, T>, noun: &str, name: &str) -> Result<(Name, &'a T), String> {
    let found = known.get_key_value(&Name::new(name)).map(|(name, value)| (*name, value));
    found.ok_or_else(|| unknown(noun, name, known.keys().map(|known| known.as_str())))
}

fn text<'a>(event: &'a Event, key: &str) -> Result<&'a str, String> {
    let json = event.get(key).ok_or_else(|| format!("the key {key:?} is missing"))?;
    json.as_str().ok_or_else(|| format!("expected a string after {key:?}, found {}", abridged(json)))
}

fn array<'a>(event: &'a Event, key: &str) -> Result<Option<&'a [Json]>, String> {
    match event.get(key) {
        None => Ok(None),
        Some(Json::Array(elements)) => Ok(Some(elements)),
        Some(other) => Err(format!("expected an array after {key:?}, found {}", abridged(other))),
    }
}
