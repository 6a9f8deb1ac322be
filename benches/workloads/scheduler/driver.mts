import { Job, Phase, Scheduler } from "./subject.mjs";
import { answer, draw, pick, race, roll, scramble, skewed, step } from "./workload.mjs";

const [SUBMIT, DISPATCH, QUOTA, RESCHEDULE, RETIRE] = [0, 1, 2, 3, 4];
const QUEUES = 16;

race<number>(
  (elements, steps) => {
    const live: number[] = [];
    for (let job = 0; job < 2 * elements; job++) {
      live.push(job);
      const queue = Number(scramble(job) % BigInt(QUEUES)) | 0;
      steps.push(step(SUBMIT, job, job + roll(elements), skewed(elements / 16), queue));
      if (job < elements) continue;
      steps.push(step(DISPATCH, roll(QUEUES)), step(QUOTA, skewed(elements / 16)));
      steps.push(step(RESCHEDULE, pick(live), job + roll(elements)), step(RETIRE, draw(live)));
    }
  },
  (_, steps) => {
    const jobs: Job[] = [];
    const scheduler = new Scheduler();
    for (const { action, x, y: deadline, z: user, subject: queue } of steps) {
      if (action === SUBMIT) {
        jobs[x] = new Job({ id: x, queue: queue!, user, deadline, cores: 1 + (x % 8), phase: Phase.Ready });
        scheduler.submit(jobs[x]);
      } else if (action === RESCHEDULE) scheduler.reschedule(jobs[x], deadline);
      else if (action === RETIRE) scheduler.retire(jobs[x]);
      else if (action === QUOTA) answer(scheduler.coresInUse(x));
      else if (scheduler.backlog(x) > 0) {
        const job = scheduler.next(x)!;
        scheduler.start(job);
        answer(job.val.id);
      }
    }
    return scheduler;
  },
);
