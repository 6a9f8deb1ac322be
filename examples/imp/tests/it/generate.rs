//! Random programs that are well typed and end, with many values live at once.

use fastrand::Rng;

const NAMES: [&str; 8] = ["rax", "printf", "main", "a->b", "x", "y", "f0", "is-even?"];
const NUMBERS: [i64; 9] = [0, 1, -1, 7, 1 << 31, -(1 << 31) - 1, 0x1234_5678_9abc, i64::MAX, i64::MIN];

pub struct Generator {
    random: Rng,
    /// Of the functions so far. One calls only those before it.
    arities: Vec<usize>,
    /// Each name, and whether it is a Boolean.
    scope: Vec<(String, bool)>,
}

impl Generator {
    pub fn program(seed: u64) -> String {
        let mut it = Generator { random: Rng::with_seed(seed), arities: Vec::new(), scope: Vec::new() };
        let mut text = String::new();
        for name in ["f0", "f1", "f2", "main"] {
            let params = &NAMES[..if name == "main" { 0 } else { it.random.usize(..=6) }];
            it.scope = params.iter().map(|&x| (x.to_owned(), false)).collect();
            let locals = it.random.usize(..20);
            text += &format!("(define ({name} {}) {})\n", params.join(" "), it.body(locals));
            it.arities.push(params.len());
        }
        text
    }

    /// Binds some variables, and gives a sum that depends on each.
    fn body(&mut self, locals: usize) -> String {
        if locals == 0 {
            let first = self.expr(false, 4);
            return self.scope.iter().fold(first, |sum, (x, _)| format!("(+ (* 31 {sum}) {x})"));
        }
        let value = self.expr(false, 2);
        self.scope.push((format!("v{locals}"), false));
        format!("(let ([v{locals} {value}]) {})", self.body(locals - 1))
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn variable(&mut self, is_bool: bool) -> Option<String> {
        let has_type =
            |x: &String| self.scope.iter().rfind(|(y, _)| x == y).is_some_and(|it| it.1 == is_bool);
        self.random.choice(Vec::from_iter(self.scope.iter().map(|(x, _)| x.clone()).filter(has_type)))
    }

    fn effect(&mut self, depth: u32) -> String {
        let is_bool = self.random.u8(..4) == 0;
        match (self.random.u8(..6), self.variable(is_bool)) {
            (0, _) if depth > 0 => {
                let (test, body) = (self.expr(true, depth - 1), self.effect(depth - 1));
                format!("(let ([i 3]) (while (and (>= (begin (set! i (- i 1)) i) 0) {test}) {body}))")
            }
            (1, _) if depth > 0 => {
                format!(
                    "(if {} {} {})",
                    self.expr(true, depth - 1),
                    self.effect(depth - 1),
                    self.effect(depth - 1)
                )
            }
            (_, Some(x)) => format!("(set! {x} {})", self.expr(is_bool, depth)),
            (_, None) => self.expr(is_bool, depth),
        }
    }

    fn expr(&mut self, is_bool: bool, depth: u32) -> String {
        let (depth, choice) = if depth == 0 { (0, 0) } else { (depth - 1, self.random.u8(..11)) };
        let mut form = |heads: &[&str], operands: &[bool]| {
            let operands: String = operands.iter().map(|&it| format!(" {}", self.expr(it, depth))).collect();
            format!("({}{operands})", self.pick(heads))
        };
        match (choice, is_bool) {
            (1, _) => form(&["if"], &[true, is_bool, is_bool]),
            (2..=4, false) => form(&["+", "-", "*"], &[false, false]),
            (5, false) => form(&["-"], &[false]),
            (2 | 3, true) => form(&["<", "<=", ">", ">=", "eq?"], &[false, false]),
            (4 | 5, true) => form(&["and", "or", "eq?"], &[true, true]),
            (6, true) => form(&["not"], &[true]),
            (6, false) if !self.arities.is_empty() => {
                let f = self.random.usize(..self.arities.len());
                let arguments: String =
                    (0..self.arities[f]).map(|_| format!(" {}", self.expr(false, depth))).collect();
                format!("(f{f}{arguments})")
            }
            (7 | 8, _) => format!("(begin {} {})", self.effect(depth), self.expr(is_bool, depth)),
            (9, _) => {
                let (x, binds_bool) = (self.pick(&NAMES), self.random.bool());
                let value = self.expr(binds_bool, depth);
                self.scope.push((x.to_owned(), binds_bool));
                let body = self.expr(is_bool, depth);
                self.scope.pop();
                format!("(let ([{x} {value}]) {body})")
            }
            _ => match self.variable(is_bool).filter(|_| self.random.u8(..4) > 0) {
                Some(x) => x,
                None if is_bool => self.pick(&["#t", "#f"]).to_owned(),
                None => self.pick(&NUMBERS).to_string(),
            },
        }
    }
}
