#![no_main]

use passmill_framework::{Branch, Lang, Session};
use passmill_fuzz::on_own_thread;
use passmill_ir::kernel;
use passmill_passes::front::{self, editor};
use passmill_ir::verify;
use passmill_passes::desugar;

libfuzzer_sys::fuzz_target!(|text: &str| on_own_thread(|| {
    let middle = text.floor_char_boundary(text.len() / 2);
    let _ =
        (editor::hover(text, middle), editor::definition(text, middle), editor::completions(text, middle));

    let front::Parsed { items, spans, errors } = front::parse(text);
    let passes = front::passes().then(desugar::passes(false));
    let outcome = if errors.is_empty() { Session::default().run(&passes, items) } else { Err(errors) };
    match outcome {
        Ok(kernel) => verify::verify(kernel::Lang::LANGUAGE, kernel.raw()).unwrap(),
        Err(errors) => {
            assert!(errors.iter().all(|error| spans.get(error.labels[0].place).is_some()));
            let source = front::Source { name: "spec.ds", text, spans: &spans };
            let _ = (source.render(&errors), source.json(&errors));
        }
    }
}));
