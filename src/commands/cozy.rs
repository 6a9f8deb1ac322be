//! Cozy's flags that mean nothing here. They are accepted, so that its users' build scripts still run.

use clap::{Arg, ArgAction, ArgMatches, Command};
use itertools::Itertools;

use crate::process::note;

/// Flags, as Cozy's help writes them, and why they do nothing.
const IGNORED: [(&str, &str); 2] = [
    (
        "timeout= port= save= resume checkpoint-prefix= collection-depth= cost-model= improvement-limit= \
         log-dir= save-failed-codegen-inputs= verbose profile cse checked-simplification nice-children \
         skip-stateless-synthesis update-numbers-with-deltas no-enumeration no-acceleration-rules \
         eliminate-vars enable-blacklist no-blind-substitutions no-eviction prune-using-cost \
         no-allow-conditional-state allow-peels allow-big-sets allow-big-maps no-allow-int-arith-state \
         no-allow-nonzero-state-constants allow-binop-state no-allow-random-assignment-heuristic \
         no-deduplicate-subqueries",
        "nothing is searched, as passmill derives the implementation",
    ),
    ("use-qhash guava", "the generated code needs no library"),
];

const SHORT: [(&str, char); 4] = [("timeout", 't'), ("port", 'p'), ("save", 'S'), ("resume", 'R')];

/// A note for each group of flags that was used.
pub struct CozyFlags(Vec<String>);

impl CozyFlags {
    pub fn explain(&self) {
        self.0.iter().for_each(|message| note(message));
    }
}

fn argument(written: &'static str) -> Arg {
    let name = written.trim_end_matches('=');
    let short = SHORT.iter().find(|(long, _)| *long == name).map(|(_, short)| *short);
    let flag = Arg::new(name).long(name).short(short).hide(true);
    if name == written { flag.action(ArgAction::SetTrue) } else { flag.allow_negative_numbers(true) }
}

impl clap::Args for CozyFlags {
    fn augment_args(command: Command) -> Command {
        command.args(IGNORED.iter().flat_map(|(flags, _)| flags.split(' ')).map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for CozyFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_given =
            |name: &&str| matches.value_source(name) == Some(clap::parser::ValueSource::CommandLine);
        let notes = IGNORED.iter().filter_map(|(flags, reason)| {
            let given = flags.split(' ').map(|flag| flag.trim_end_matches('=')).filter(is_given).join(", --");
            (!given.is_empty()).then(|| format!("ignoring --{given}: {reason}"))
        });
        Ok(CozyFlags(notes.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
