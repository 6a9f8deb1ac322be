from ranking import Handle, Ranking


class Scheduler(object):
    Ready, Running = range(2)
    Job = Handle

    class JobVal(object):
        def __init__(self, id, queue, user, deadline, cores, phase):
            self.id = id
            self.queue = queue
            self.user = user
            self.deadline = deadline
            self.cores = cores
            self.phase = phase

        def urgency(self):
            return (self.deadline << 32) + self.id

    def __init__(self):
        self.ready = {}
        self.cores = {}

    def backlog(self, queue):
        jobs = self.ready.get(queue, None)
        return 0 if jobs is None else len(jobs.items)

    def next(self, queue):
        return self.ready[queue].items[0]

    def coresInUse(self, user):
        return self.cores.get(user, 0)

    def submit(self, job):
        val = job.val
        if val.phase == Scheduler.Running:
            self.cores[val.user] = self.coresInUse(val.user) + val.cores
            return
        jobs = self.ready.get(val.queue, None)
        if jobs is None:
            jobs = self.ready[val.queue] = Ranking()
        jobs.add(val.urgency(), job)

    def retire(self, job):
        val = job.val
        if val.phase == Scheduler.Running:
            self.cores[val.user] -= val.cores
        else:
            self.ready[val.queue].remove(val.urgency(), job)

    def start(self, job):
        self.retire(job)
        job.val.phase = Scheduler.Running
        self.submit(job)

    def reschedule(self, job, deadline):
        self.retire(job)
        job.val.deadline = deadline
        self.submit(job)
