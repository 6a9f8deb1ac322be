use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

handles!(Job, JobVal, new_job);

#[derive(PartialEq)]
pub enum Phase {
    Ready,
    Running,
}

pub struct JobVal {
    pub id: i32,
    pub queue: i32,
    pub user: i32,
    pub deadline: i32,
    pub cores: i32,
    pub phase: Phase,
}

#[derive(Default)]
pub struct Scheduler {
    ready: FxHashMap<i32, BTreeSet<(i32, i32, Job)>>,
    cores: FxHashMap<i32, i32>,
}

impl Scheduler {
    pub fn backlog(&self, _: &Handles, queue: i32) -> i32 {
        self.ready.get(&queue).map_or(0, |jobs| jobs.len() as i32)
    }

    pub fn next(&self, _: &Handles, queue: i32) -> Job {
        self.ready[&queue].first().map_or(Job::NULL, |first| first.2)
    }

    pub fn cores_in_use(&self, _: &Handles, user: i32) -> i32 {
        self.cores.get(&user).copied().unwrap_or(0)
    }

    pub fn submit(&mut self, handles: &Handles, j: Job) {
        let job = &handles[j];
        match job.phase {
            Phase::Ready => _ = self.ready.entry(job.queue).or_default().insert((job.deadline, job.id, j)),
            Phase::Running => *self.cores.entry(job.user).or_default() += job.cores,
        }
    }

    pub fn start(&mut self, handles: &mut Handles, j: Job) {
        self.retire(handles, j);
        handles[j].phase = Phase::Running;
        self.submit(handles, j);
    }

    pub fn reschedule(&mut self, handles: &mut Handles, j: Job, deadline: i32) {
        let job = &mut handles[j];
        if job.phase == Phase::Ready {
            let queue = self.ready.entry(job.queue).or_default();
            queue.remove(&(job.deadline, job.id, j));
            queue.insert((deadline, job.id, j));
        }
        job.deadline = deadline;
    }

    pub fn retire(&mut self, handles: &Handles, j: Job) {
        let job = &handles[j];
        match job.phase {
            Phase::Ready => _ = self.ready.entry(job.queue).or_default().remove(&(job.deadline, job.id, j)),
            Phase::Running => *self.cores.entry(job.user).or_default() -= job.cores,
        }
    }
}
