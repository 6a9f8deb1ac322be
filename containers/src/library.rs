//! The templates that a compile chooses from.

use std::rc::Rc;

use passmill_framework::{origin, remembered};

use crate::template::{File, Outcome, Template};

macro_rules! templates {
    ($($($file:literal)&+),* $(,)?) => {
        &[$(&[$(File { name: concat!($file, ".low"), text: include_str!(concat!("../library/", $file, ".low")) }),+]),*]
    };
}

/// Of those that implement an interface, the first whose requirements hold is chosen.
#[rustfmt::skip]
const BUILT_IN: &[&[File]] = templates![
    "prelude", "sequence",
    "table/interface", "table/array_table", "table/dict_table", "table/integer_table", "table/hash_table",
    "table/dense_table", "table/marks", "table/probe", "table/bucket_probe", "table/linear_probe",
    "keyed/slim_dict", "keyed/keyed_total", "keyed/keyed_member",
    "total/interface", "total/plain_total", "total/exact_total", "total/fixed_point",
    "total/exact_double_total", "total/long_fixed_point",
    "group/interface", "group/sparse_dict_group", "group/position_map", "group/dict_group", "group/unique_group", "group/array_group",
    "group/pooled_group", "group/sole_member", "group/pool", "group/pages", "group/member_index", "group/tag_index", "group/chain_index",
    "ordered/interface", "ordered/running_ends", "ordered/small_bags", "ordered/heap", "ordered/sorted_lists",
    "ordered/wide_tree" & "ordered/wide_tree_reads" & "ordered/wide_tree_runs",
    "ordered/buffered_tree",
    "ordered/tree" & "ordered/tree_reads" & "ordered/tree_peers" & "ordered/tree_peaks",
    "ordered/codes", "ordered/numbers",
];

/// The built-in templates, and any that were added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Library {
    pub(crate) added: &'static [File],
}

/// A library whose headings have been read.
pub struct Catalog {
    /// The last to be added is first.
    pub templates: Vec<Rc<Template>>,
    pub prelude: Rc<Template>,
}

impl Library {
    pub(crate) fn catalog(self) -> Outcome<Rc<Catalog>> {
        let read = |library: Library| {
            let (_origin, mut templates) = (origin::apart(), Vec::new());
            for files in BUILT_IN {
                templates.push(Rc::new(Template::new(files, &templates)?));
            }
            let prelude = Rc::clone(&templates[0]);
            for file in library.added.chunks(1) {
                templates.insert(0, Rc::new(Template::new(file, &templates)?));
            }
            Ok(Rc::new(Catalog { templates, prelude }))
        };
        Outcome::clone(&remembered(self, read))
    }
}
