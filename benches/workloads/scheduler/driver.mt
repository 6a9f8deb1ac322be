import "subject" =~ [=> makeScheduler :DeepFrozen, => makeHandle :DeepFrozen]
exports (plan, replay)

def QUEUES :Int := 16

def plan(elements, dice) as DeepFrozen:
    def steps := [].diverge()
    def live := [].diverge()
    def users := elements // 16
    for job in (0..!(2 * elements)):
        live.push(job)
        steps.push(["submit", job, job + dice.roll(elements), dice.skewed(users), dice.roll(QUEUES)])
        if (job >= elements):
            steps.extend([["dispatch", dice.roll(QUEUES)], ["quota", dice.skewed(users)]])
            steps.extend([["reschedule", dice.pick(live), job + dice.roll(elements)], ["retire", dice.draw(live)]])
    return steps.snapshot()

def replay(_, steps, outcome) as DeepFrozen:
    def jobs := [].diverge()
    def scheduler := makeScheduler()
    for step in (steps):
        def action := step[0]
        def x := step[1]
        if (action == "submit"):
            jobs.push(makeHandle([
                "id" => x, "queue" => step[4], "user" => step[3], "deadline" => step[2], "cores" => 1 + (x % 8),
                "phase" => "Ready",
            ]))
            scheduler.submit(jobs[x])
        else if (action == "reschedule"):
            scheduler.reschedule(jobs[x], step[2])
        else if (action == "retire"):
            scheduler.retire(jobs[x])
        else if (action == "quota"):
            outcome.answer(scheduler.coresInUse(x))
        else if (scheduler.backlog(x) > 0):
            def job := scheduler.next(x)
            scheduler.start(job)
            outcome.answer(job.getVal()["id"])
