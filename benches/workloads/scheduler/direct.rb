# frozen_string_literal: true

# Each queue is an array, sorted by deadline and id.
class Scheduler
  JobVal = Struct.new(:id, :queue, :user, :deadline, :cores, :phase)
  Job = Struct.new(:val)

  def initialize
    @ready = Hash.new { |queues, number| queues[number] = [] }
    @cores = Hash.new(0)
  end

  def backlog(queue) = @ready[queue].size
  def next_(queue) = @ready[queue].first
  def coresInUse(user) = @cores[user]

  def position(job)
    queue = @ready[job.queue]
    deadline = job.deadline
    queue.bsearch_index do |other|
      other.val.deadline == deadline ? other.val.id >= job.id : other.val.deadline > deadline
    end || queue.size
  end

  def submit(job)
    val = job.val
    val.phase == :Ready ? @ready[val.queue].insert(position(val), job) : @cores[val.user] += val.cores
  end

  def retire(job)
    val = job.val
    val.phase == :Ready ? @ready[val.queue].delete_at(position(val)) : @cores[val.user] -= val.cores
  end

  def start(job)
    retire(job)
    job.val.phase = :Running
    submit(job)
  end

  def reschedule(job, deadline)
    retire(job)
    job.val.deadline = deadline
    submit(job)
  end
end
