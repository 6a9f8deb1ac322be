from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from operator import attrgetter

from handle import Handle
from sortedcontainers import SortedKeyList


class Phase(IntEnum):
    READY = 0
    RUNNING = 1


RUNNING = Phase.RUNNING


@dataclass(slots=True)
class JobVal:
    id: int
    queue: int
    user: int
    deadline: int
    cores: int
    phase: Phase


class Job(Handle[JobVal]):
    __slots__ = ()


class Scheduler:
    def __init__(self) -> None:
        urgency = attrgetter("val.deadline", "val.id")
        self.ready: dict[int, SortedKeyList] = defaultdict(lambda: SortedKeyList(key=urgency))
        self.cores: dict[int, int] = defaultdict(int)

    def backlog(self, queue: int) -> int:
        return len(self.ready.get(queue, ()))

    def next(self, queue: int) -> Job:
        return self.ready[queue][0]

    def cores_in_use(self, user: int) -> int:
        return self.cores.get(user, 0)

    def submit(self, job: Job) -> None:
        val = job.val
        if val.phase is RUNNING:
            self.cores[val.user] += val.cores
        else:
            self.ready[val.queue].add(job)

    def retire(self, job: Job) -> None:
        val = job.val
        if val.phase is RUNNING:
            self.cores[val.user] -= val.cores
        else:
            self.ready[val.queue].remove(job)

    def start(self, job: Job) -> None:
        self.retire(job)
        job.val.phase = RUNNING
        self.submit(job)

    def reschedule(self, job: Job, deadline: int) -> None:
        self.retire(job)
        job.val.deadline = deadline
        self.submit(job)
