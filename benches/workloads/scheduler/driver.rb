# frozen_string_literal: true

class Driver < Workload
  QUEUES = 16

  def plan(elements, steps)
    live = []
    (2 * elements).times do |job|
      live << job
      steps << [:submit, job, job + roll(elements), skewed(elements / 16), scramble(job) % QUEUES]
      next if job < elements

      steps << [:dispatch, roll(QUEUES)] << [:quota, skewed(elements / 16)]
      steps << [:reschedule, pick(live), job + roll(elements)] << [:retire, draw(live)]
    end
  end

  def replay(_elements, steps)
    jobs = []
    scheduler = Scheduler.new
    steps.each do |action, x, deadline, user, queue|
      case action
      when :submit
        jobs[x] = Scheduler::Job.new(Scheduler::JobVal.new(x, queue, user, deadline, 1 + x % 8, :Ready))
        scheduler.submit(jobs[x])
      when :dispatch
        next if scheduler.backlog(x) == 0

        scheduler.start(job = scheduler.next_(x))
        answer(job.val.id)
      when :reschedule then scheduler.reschedule(jobs[x], deadline)
      when :retire then scheduler.retire(jobs[x])
      else answer(scheduler.coresInUse(x))
      end
    end
    scheduler
  end
end
