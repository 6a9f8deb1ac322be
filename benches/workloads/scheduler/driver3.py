import driver
from driver import QUEUES, QUOTA, RESCHEDULE, RETIRE, SUBMIT
from subject import Job, JobVal, Phase, Scheduler
from workload import Step, scramble


class Driver(driver.Driver):
    def plan(self, elements: int) -> list[Step]:
        self.queues = [scramble(job) % QUEUES for job in range(2 * elements)]
        return super().plan(elements)

    def replay(self, elements: int, steps: list[Step]) -> None:
        jobs, scheduler, ready = [], Scheduler(), Phase.READY
        for step in steps:
            action, x = step.action, step.x
            if action == SUBMIT:
                jobs.append(Job(JobVal(x, self.queues[x], step.z, step.y, 1 + x % 8, ready)))
                scheduler.submit(jobs[x])
            elif action == RESCHEDULE:
                scheduler.reschedule(jobs[x], step.y)
            elif action == RETIRE:
                scheduler.retire(jobs[x])
            elif action == QUOTA:
                self.answer(scheduler.cores_in_use(x))
            elif scheduler.backlog(x) > 0:
                job = scheduler.next(x)
                scheduler.start(job)
                self.answer(job.val.id)
