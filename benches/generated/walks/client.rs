//! `client ROWS WAY` times one of the ways in `lazy.rs`.

mod walks;

unsafe extern "C" {
    /// CPU time, in microseconds.
    safe fn clock() -> i64;
}

#[inline(never)]
fn walk(walks: &walks::Walks, way: i32, rows: i32) -> i64 {
    let mut sum = 0;
    let mut add = |value: i32| sum += i64::from(value);
    match way {
        0 => (0..rows).filter_map(|least| walks.ordered_iter(least).next()).for_each(add),
        1 => walks.ordered(0, add),
        3 => walks.grouped(0, add),
        2 => {
            for value in walks.ordered_iter(0) {
                add(value);
            }
        }
        _ => {
            for value in walks.grouped_iter(0) {
                add(value);
            }
        }
    }
    sum
}

fn main() {
    let numbers: Vec<i32> = std::env::args().skip(1).map(|word| word.parse().expect("a number")).collect();
    let [rows, way] = numbers[..] else { panic!("usage: client ROWS WAY") };
    let mut walks = walks::Walks::new();
    (0..i64::from(rows)).for_each(|row| walks.add(0, (row * 7919 % i64::from(rows)) as i32));
    let (mut digest, mut best) = (0, i64::MAX);
    for _ in 0..20 {
        let start = clock();
        digest += walk(std::hint::black_box(&walks), way, rows);
        best = best.min(1000 * (clock() - start));
    }
    println!(r#"{{"digest": {digest}, "ns": {}}}"#, best as f64 / f64::from(rows));
}
