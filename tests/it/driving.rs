//! Builds a trace's driver as `passmill run` does, but for a client that does what `run` never would.

use passmill::Options;
use passmill::backends::Backend;
use passmill::framework::emit::Memo;
use passmill::framework::registry::Emitted;
use passmill::framework::{List, Pass, Pipeline, Session, rewrite};
use passmill::interpreter::trace::{Interface, Trace};
use passmill::ir::{loops, low, typed};
use passmill::passes::{front, pipeline};

pub fn typed(spec: &str) -> List<typed::Item> {
    let parsed = front::parse(spec);
    assert_eq!(parsed.errors, [], "{spec}");
    Session::default()
        .run(&front::passes(), parsed.items)
        .unwrap_or_else(|errors| panic!("{errors:?}\n{spec}"))
}

pub fn trace(spec: List<typed::Item>, calls: &str) -> Trace {
    Trace::read(calls, &Interface::of(spec)).unwrap_or_else(|error| panic!("{error}"))
}

/// Passes that change the driver: before lowering, and after.
#[derive(Default)]
pub struct Client {
    pub options: Options,
    pub early: Pipeline<loops::Item, loops::Item>,
    pub late: Pipeline<low::Item, low::Item>,
}

impl Client {
    pub fn emit(self, backend: Backend, spec: List<typed::Item>, trace: &Trace) -> Emitted {
        let passes = pipeline::to_loops(self.options)
            .then(trace.driver())
            .then(self.early)
            .then(pipeline::to_low(self.options, backend.capabilities))
            .then(self.late)
            .then((backend.passes)());
        backend.emit(Session::default().run(&passes, spec).unwrap(), &mut Memo::default()).unwrap()
    }
}

/// Has the callback of a query call an op that takes no arguments, and only then look at its item.
pub fn calling_back(query: &'static str, op: &'static str) -> Pipeline<loops::Item, loops::Item> {
    let change = move |item: loops::Item| {
        rewrite!(item, loops {
            Receive(object, method, arguments, item, body) if method.as_str() == query => {
                let call = loops::perform(loops::call_method(object, op.into(), [], loops::tuple_type([])));
                loops::receive(object, method, arguments, item, loops::block([call, body]))
            }
        })
    };
    Pass::each_item("call-back", "", change).into()
}
