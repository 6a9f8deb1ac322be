//! The containers, each written once in the syntax that `reader` describes.

use super::reader::Source;

macro_rules! sources {
    ($($name:ident = $file:literal),* $(,)?) => {
        $(pub static $name: Source = Source::new(include_str!(concat!("../library/", $file, ".low")));)*
    };
}

sources! { COMMON = "common", SEEDS = "seeds" }

// State that is in no table.
sources! { SHRINKING = "shrinking" }

// Tables, which give each key a slot.
sources! { SINGLE = "single", DENSE = "dense", DICT = "dict", HASHED = "hashed", BUCKETS = "buckets", LINEAR = "linear" }

// Columns, which keep cells in a slot. The first cell of each is zero just when the column is.
sources! { TOTAL = "total", PLAIN = "plain", EXACT = "exact" }
sources! { GROUP = "group", UNIQUE = "unique", LISTS = "lists", POSITIONS = "positions", CHAINS = "chains", TAGS = "tags" }
sources! { TREE = "tree", TREE_READS = "tree_reads", HEAP = "heap", RECORD = "record", CODES = "codes" }
sources! { BACKLOG = "backlog", HANDFUL = "handful", TIES = "ties" }

// Columns for interpreted targets.
sources! { BAGS = "bags", LONE = "lone", ARRAYS = "arrays", TWINS = "twins" }
sources! { FEW = "few", WIDE = "wide", WIDE_READS = "wide_reads" }
