//! Each instruction knows its line, though no pass says so.

use passmill_framework::origin::unmarked;
use passmill_workbench::{Lines, Source, Workbench, traced};

#[test]
fn an_instruction_comes_from_its_expression() {
    let program = "(define (f x)
      (* x 11))
    (define (main)
      (let ([n (f 22)])
        (begin
          (while (< n 33)
            (set! n (+ n 44)))
          n)))";
    let source = &Source::new("a.imp", program);
    traced(&mut imp::driver(imp::pipeline::pipeline()).compiler(Default::default()), |compiler| {
        let code = compiler.output(source, "output").unwrap().unwrap();
        let lines = Lines::new(compiler, source);
        for (text, line) in
            [("imp.f:", 1), ("$11", 2), ("$22", 4), ("call imp.f", 4), ("$33", 6), ("jmp .L", 6), ("$44", 7)]
        {
            let (_, origin) = code.lines().map(unmarked).find(|(own, _)| own.contains(text)).unwrap();
            assert_eq!(lines.of(origin), [line], "{text}");
        }
    });
}
