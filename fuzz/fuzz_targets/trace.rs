#![no_main]

use passmill_framework::Session;
use passmill_fuzz::on_own_thread;
use passmill_ir::any;
use passmill_passes::front;
use passmill_interpreter::Rules;
use passmill_interpreter::trace::{Interface, Trace};

libfuzzer_sys::fuzz_target!(|text: &str| on_own_thread(|| {
    let spec = front::parse(include_str!("../../examples/library.ds")).items;
    let spec = Session::default().run(&front::passes(), spec).unwrap();
    let interface = Interface::of(spec);
    if let Ok(trace) = Trace::read(text, &interface) {
        let written = trace.to_text();
        assert_eq!(Trace::read(&written, &interface).unwrap().to_text(), written);
        let _ = (trace.encode(), trace.judge(trace.replay(any::of(spec), Rules::Total)));
    }
}));
