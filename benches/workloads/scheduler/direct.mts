import btree from "sorted-btree";

export const Phase = { Ready: 0, Running: 1 } as const;

export class Job {
  constructor(
    readonly val: { id: number; queue: number; user: number; deadline: number; cores: number; phase: number },
  ) {}
}

type Queue = InstanceType<typeof btree.default<Job, undefined>>;

const byDeadline = ({ val: a }: Job, { val: b }: Job) => a.deadline - b.deadline || a.id - b.id;

export class Scheduler {
  #ready = new Map<number, Queue>();
  #cores = new Map<number, number>();

  #queue(number: number): Queue {
    let queue = this.#ready.get(number);
    if (queue === undefined) this.#ready.set(number, (queue = new btree.default(undefined, byDeadline)));
    return queue;
  }

  backlog(queue: number): number {
    return this.#queue(queue).size;
  }

  next(queue: number): Job | null {
    return this.#queue(queue).minKey() ?? null;
  }

  coresInUse(user: number): number {
    return this.#cores.get(user) ?? 0;
  }

  submit(job: Job): void {
    const { phase, queue, user, cores } = job.val;
    if (phase === Phase.Ready) this.#queue(queue).set(job, undefined);
    else this.#cores.set(user, this.coresInUse(user) + cores);
  }

  start(job: Job): void {
    this.retire(job);
    job.val.phase = Phase.Running;
    this.submit(job);
  }

  reschedule(job: Job, deadline: number): void {
    const waits = job.val.phase === Phase.Ready && this.#queue(job.val.queue).delete(job);
    job.val.deadline = deadline;
    if (waits) this.#queue(job.val.queue).set(job, undefined);
  }

  retire(job: Job): void {
    const { phase, queue, user, cores } = job.val;
    if (phase === Phase.Ready) this.#queue(queue).delete(job);
    else this.#cores.set(user, this.coresInUse(user) - cores);
  }
}
