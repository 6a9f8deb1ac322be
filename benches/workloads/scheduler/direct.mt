import "ranking" =~ [=> makeHandle :DeepFrozen, => makeRanking :DeepFrozen]
exports (makeScheduler, makeHandle)

def urgency(val) as DeepFrozen:
    return (val["deadline"] << 32) + val["id"]

def makeScheduler() as DeepFrozen:
    def ready := [].asMap().diverge()
    def cores := [].asMap().diverge()
    def jobsOf(queue):
        return ready.fetch(queue, fn { ready[queue] := makeRanking() })
    return object scheduler:
        to backlog(queue):
            return jobsOf(queue).getKeys().size()
        to next(queue):
            return ready[queue].getItems()[0]
        to coresInUse(user):
            return cores.fetch(user, fn { 0 })
        to submit(job):
            def val := job.getVal()
            if (val["phase"] == "Ready"):
                jobsOf(val["queue"]).add(urgency(val), job)
            else:
                cores[val["user"]] := scheduler.coresInUse(val["user"]) + val["cores"]
        to retire(job):
            def val := job.getVal()
            if (val["phase"] == "Ready"):
                ready[val["queue"]].remove(urgency(val), job)
            else:
                cores[val["user"]] -= val["cores"]
        to start(job):
            scheduler.retire(job)
            job.setVal(job.getVal().with("phase", "Running"))
            scheduler.submit(job)
        to reschedule(job, deadline):
            scheduler.retire(job)
            job.setVal(job.getVal().with("deadline", deadline))
            scheduler.submit(job)
