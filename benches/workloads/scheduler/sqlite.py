from database import database
from direct3 import RUNNING, Job, JobVal


class Scheduler:
    def __init__(self) -> None:
        self.run = database("""
            CREATE TABLE jobs (id INTEGER PRIMARY KEY, queue, user, deadline, cores, phase);
            CREATE INDEX ready ON jobs (queue, deadline, id, phase) WHERE phase = 0;
            CREATE INDEX running ON jobs (user, cores, phase) WHERE phase = 1""").execute

    def backlog(self, queue: int) -> int:
        return self.run("SELECT count(*) FROM jobs WHERE queue = ? AND phase = 0", (queue,)).fetchone()[0]

    def next(self, queue: int) -> Job:
        query = "SELECT * FROM jobs WHERE queue = ? AND phase = 0 ORDER BY deadline, id LIMIT 1"
        return Job(JobVal(*self.run(query, (queue,)).fetchone()))

    def cores_in_use(self, user: int) -> int:
        return self.run("SELECT sum(cores) FROM jobs WHERE user = ? AND phase = 1", (user,)).fetchone()[0] or 0

    def submit(self, job: Job) -> None:
        val = job.val
        row = val.id, val.queue, val.user, val.deadline, val.cores, +val.phase
        self.run("INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?)", row)

    def retire(self, job: Job) -> None:
        self.run("DELETE FROM jobs WHERE id = ?", (job.val.id,))

    def start(self, job: Job) -> None:
        job.val.phase = RUNNING
        self.run("UPDATE jobs SET phase = 1 WHERE id = ?", (job.val.id,))

    def reschedule(self, job: Job, deadline: int) -> None:
        job.val.deadline = deadline
        self.run("UPDATE jobs SET deadline = ? WHERE id = ?", (deadline, job.val.id))
