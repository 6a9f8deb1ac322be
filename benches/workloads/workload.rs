//! The harness of `workload.h`, for Rust. The same plans give the same digests.
//!
//! It is built beside a workload's `driver.rs`, and a `subject.rs` that is generated or direct.

/// Gives direct code handles with the API of generated ones, but none of their checks.
#[allow(unused_macros)]
macro_rules! handles {
    ($handle:ident, $val:ident, $new:ident $(, $free:ident)?) => {
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $handle(u32);

        #[allow(dead_code)]
        impl $handle {
            pub const NULL: Self = Self(0);
        }

        #[derive(Default)]
        pub struct Handles(Vec<$val>, Vec<$handle>);

        impl Handles {
            pub fn $new(&mut self, val: $val) -> $handle {
                if let Some(handle) = self.1.pop() {
                    self[handle] = val;
                    return handle;
                }
                self.0.push(val);
                $handle(self.0.len() as u32)
            }

            $(pub fn $free(&mut self, handle: $handle) {
                self.1.push(handle);
            })?
        }

        impl std::ops::Index<$handle> for Handles {
            type Output = $val;

            fn index(&self, handle: $handle) -> &$val {
                &self.0[handle.0 as usize - 1]
            }
        }

        impl std::ops::IndexMut<$handle> for Handles {
            fn index_mut(&mut self, handle: $handle) -> &mut $val {
                &mut self.0[handle.0 as usize - 1]
            }
        }
    };
}

mod driver;
mod subject;

/// Scrambles a number; different numbers stay different (the finalizer of SplitMix64).
pub fn scramble(mut x: u64) -> u64 {
    x = (x ^ x >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d049bb133111eb);
    x ^ x >> 31
}

pub struct Dice(u64);

impl Dice {
    pub fn roll(&mut self, sides: i32) -> i32 {
        self.0 += 1;
        (scramble(self.0.wrapping_mul(0x9e3779b97f4a7c15)) % sides as u64) as i32
    }

    pub fn skewed(&mut self, sides: i32) -> i32 {
        let most = self.roll(sides);
        self.roll(most + 1)
    }

    pub fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.roll(among.len() as i32) as usize]
    }

    pub fn draw<T>(&mut self, among: &mut Vec<T>) -> T {
        among.swap_remove(self.roll(among.len() as i32) as usize)
    }
}

#[derive(Default)]
pub struct Outcome {
    digest: u64,
    bytes: Option<i64>,
}

impl Outcome {
    pub fn answer(&mut self, value: i32) {
        self.digest = self.digest.wrapping_mul(5).wrapping_add(value as u64);
    }

    pub fn member(&mut self, value: i32) {
        self.digest = self.digest.wrapping_add(value as u64);
    }

    /// To be called last, while the structure is still alive.
    pub fn weigh(&mut self) {
        self.bytes.get_or_insert_with(allocated_bytes);
    }
}

fn allocated_bytes() -> i64 {
    unsafe extern "C" {
        safe fn mallinfo2() -> Heap;
    }
    #[repr(C)]
    struct Heap([i64; 10]);
    let Heap([_, _, _, _, mapped, _, _, in_use, ..]) = mallinfo2();
    mapped + in_use
}

fn cpu_seconds() -> f64 {
    unsafe extern "C" {
        safe fn clock() -> i64;
    }
    clock() as f64 / 1e6
}

/// `workload ELEMENTS ROUNDS`. The first round warms the caches and measures memory.
fn main() {
    let numbers: Vec<i32> = std::env::args().skip(1).map(|word| word.parse().expect("a number")).collect();
    let [elements, rounds] = numbers[..] else { panic!("usage: workload ELEMENTS ROUNDS") };
    let (mut dice, mut outcome) = (Dice(0), Outcome::default());
    let steps = driver::plan(elements, &mut dice);
    let before = allocated_bytes();
    driver::replay(elements, &steps, &mut outcome);

    let (mut spent, mut calls) = (0.0, 0);
    for _ in 0..rounds {
        let steps = driver::plan(elements, &mut dice);
        let start = cpu_seconds();
        driver::replay(elements, &steps, &mut outcome);
        spent += cpu_seconds() - start;
        calls += steps.len();
    }
    let (ns, bytes) = (spent * 1e9 / calls as f64, outcome.bytes.unwrap_or(before) - before);
    println!(r#"{{"digest": {}, "ns": {ns}, "bytes": {bytes}}}"#, outcome.digest);
}
