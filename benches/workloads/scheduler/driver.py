from subject import Scheduler
from workload import Step, Workload, scramble

SUBMIT, DISPATCH, RESCHEDULE, RETIRE, QUOTA = range(5)
QUEUES = 16


class Driver(Workload):
    def plan(self, elements):
        steps, live, users = [], [], elements // 16
        for job in range(2 * elements):
            live.append(job)
            steps.append(Step(SUBMIT, job, job + self.roll(elements), self.skewed(users)))
            if job >= elements:
                steps += [Step(DISPATCH, self.roll(QUEUES)), Step(QUOTA, self.skewed(users))]
                steps += [Step(RESCHEDULE, self.pick(live), job + self.roll(elements)), Step(RETIRE, self.draw(live))]
        return steps

    def replay(self, elements, steps):
        jobs, scheduler = [], Scheduler()
        for step in steps:
            x = step.x
            if step.action == SUBMIT:
                val = Scheduler.JobVal(x, scramble(x) % QUEUES, step.z, step.y, 1 + x % 8, Scheduler.Ready)
                jobs.append(Scheduler.Job(val))
                scheduler.submit(jobs[x])
            elif step.action == RESCHEDULE:
                scheduler.reschedule(jobs[x], step.y)
            elif step.action == RETIRE:
                scheduler.retire(jobs[x])
            elif step.action == QUOTA:
                self.answer(scheduler.coresInUse(x))
            elif scheduler.backlog(x) > 0:
                job = scheduler.next(x)
                scheduler.start(job)
                self.answer(job.val.id)
