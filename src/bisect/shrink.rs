//! Shrinks a case, for as long as the same pass goes wrong in the same way.

use super::adapt::adapt;
use super::edits::edits;
use super::{Bisector, Blame, Case, settle};
use passmill_interpreter::Value;
use passmill_interpreter::trace::{Interface, Trace};
use passmill_passes::front;

impl Bisector {
    /// A case from which no one thing can be taken, and what the pass does with that.
    pub fn shrink(&mut self, case: Case, blame: Blame) -> (Case, Blame) {
        let mut shrinker = Shrinker { bisector: self, case, blame };
        // Both run each time, since a step of one opens steps of the other.
        while shrinker.trace() | shrinker.spec() {}
        let Case { spec, trace } = &shrinker.case;
        let tidy = spec
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| format!("{}\n", line.trim_end()))
            .collect();
        // Reading it again numbers its lines.
        if let Ok(trace) = Trace::read(&trace.to_text(), &trace.interface) {
            shrinker.offer(tidy, &trace);
        }
        (shrinker.case, shrinker.blame)
    }
}

struct Shrinker<'a> {
    bisector: &'a mut Bisector,
    case: Case,
    blame: Blame,
}

impl Shrinker<'_> {
    /// Takes this for the case, if it has the same fault.
    fn offer(&mut self, spec: String, trace: &Trace) -> bool {
        let found = (|| {
            let typed = self.bisector.typed(&spec)?;
            let case = Case { spec, trace: settle(typed, &adapt(trace, Interface::of(typed))?)? };
            let position = self.blame.position;
            let blame = self.bisector.blame_among(&case, position - 1..position + 1)?;
            blame.is_like(&self.blame).then_some((case, blame))
        })();
        found.map(|(case, blame)| (self.case, self.blame) = (case, blame)).is_some()
    }

    fn offer_trace(&mut self, change: impl FnOnce(&mut Trace)) -> bool {
        let mut trace = self.case.trace.clone();
        change(&mut trace);
        self.offer(self.case.spec.clone(), &trace)
    }

    /// Drops ever shorter runs of calls, from the end, and then the initial state.
    fn trace(&mut self) -> bool {
        let mut has_shrunk = false;
        let lengths = std::iter::successors(Some(self.case.trace.calls.len()), |length| Some(length / 2));
        for length in lengths.take_while(|length| *length > 0) {
            for start in (0..self.case.trace.calls.len()).step_by(length).rev() {
                let end = self.case.trace.calls.len().min(start + length);
                has_shrunk |= start < end && self.offer_trace(|trace| drop(trace.calls.drain(start..end)));
            }
        }
        has_shrunk |= self.case.trace.init.is_some() && self.offer_trace(|trace| trace.init = None);
        let state = self.case.trace.init.iter().flat_map(|init| init.state.clone()).collect::<Vec<_>>();
        for (variable, value) in state.iter().enumerate() {
            let Value::Collection(_, elements) = value else { continue };
            for at in (0..elements.len()).rev() {
                has_shrunk |= self.offer_trace(|trace| {
                    trace.init.iter_mut().for_each(|init| _ = init.state[variable].elements_mut().remove(at));
                });
            }
        }
        has_shrunk
    }

    /// Tries each edit once. After one that is taken, it goes on from the same position in the new list.
    fn spec(&mut self) -> bool {
        let (mut tried, mut has_shrunk) = (0, false);
        loop {
            let Case { spec, trace } = self.case.clone();
            let taken =
                edits(&spec, &front::parse(&spec)).skip(tried).position(|edited| self.offer(edited, &trace));
            let Some(at) = taken else { return has_shrunk };
            (tried, has_shrunk) = (tried + at, true);
        }
    }
}
