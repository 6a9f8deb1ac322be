//! Threads that stay, since a pass is often over sooner than one could start, or even wake.
//!
//! Nothing waits for a thread that has not begun, so a busy machine costs no more than a single core does.

use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use super::shares::{Shares, locked};
use crate::store::add_to_reserve;

/// How long a thread stays awake for what it expects.
const ALERT: Duration = Duration::from_millis(4);

/// It says whether another is likely to follow soon.
type Task = Box<dyn FnOnce() -> bool + Send>;

static THREADS: Mutex<Vec<Sender<Task>>> = Mutex::new(Vec::new());

/// Has the shares taken, by this thread and by those of the pool that come in time.
pub(super) fn run<R: Send + 'static, Work: Fn(Range<usize>) -> R + Send + Sync + 'static>(
    shares: Shares<R, Work>,
    expects_more: bool,
) -> Shares<R, Work> {
    let mut threads = locked(&THREADS);
    for _ in threads.len() + 1..shares.threads() {
        let (sender, tasks) = channel();
        // If the system has no thread to give, the others do its share.
        threads.extend(shares.new_thread().spawn(move || serve(&tasks)).ok().map(|_| sender));
    }
    let (count, offer) = (shares.threads(), Arc::new(RwLock::new(Some(shares))));
    for (helper, thread) in (1..count).zip(threads.iter()) {
        let offer = Arc::clone(&offer);
        let _ = thread.send(Box::new(move || {
            offer.read().iter().flat_map(|shares| &**shares).for_each(|shares| shares.help(helper));
            expects_more
        }));
    }
    drop(threads);
    offer.read().iter().flat_map(|shares| &**shares).for_each(|shares| shares.take(0));
    let all_done = soon(|| offer.try_write().ok());
    let shares = all_done.unwrap_or_else(|| offer.write().unwrap_or_else(PoisonError::into_inner)).take();
    shares.expect("only this thread takes them back")
}

/// Has the threads that there are stay awake for a while, or else leave their cores to others.
pub(super) fn set_alert(is_alert: bool) {
    locked(&THREADS).iter().for_each(|thread| _ = thread.send(Box::new(move || is_alert)));
}

fn serve(tasks: &Receiver<Task>) {
    let mut next = None;
    while let Some(task) = next.or_else(|| tasks.recv().ok()) {
        let mut lacks_room = true;
        let wait = || {
            tasks.try_recv().ok().or_else(|| {
                lacks_room = lacks_room && add_to_reserve();
                None
            })
        };
        next = if task() { soon(wait) } else { None };
    }
}

/// Tries for a short while, and gives way to any other thread that wants the core.
fn soon<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            None if started.elapsed() < ALERT => thread::yield_now(),
            outcome => return outcome,
        }
    }
}
