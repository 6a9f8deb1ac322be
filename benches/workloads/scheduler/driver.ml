open Workload
open Subject

let queues = 16

type step = Submit of int * int * int | Dispatch of int | Reschedule of int * int | Retire of int | Quota of int

let plan elements step =
  let live = Ints.create elements in
  for job = 0 to (2 * elements) - 1 do
    put live job;
    let deadline = job + roll elements in
    step (Submit (job, deadline, skewed (elements / 16)));
    if job >= elements then begin
      step (Dispatch (roll queues));
      step (Quota (skewed (elements / 16)));
      let other = pick live in
      step (Reschedule (other, job + roll elements));
      step (Retire (draw live))
    end
  done

let replay elements steps =
  let jobs = Array.make (2 * elements) Handle.null and scheduler = create () in
  let run = function
    | Submit (id, deadline, user) ->
        let queue = Int64.to_int (scramble (Int64.of_int id)) land (queues - 1) in
        jobs.(id) <- Handle.make { JobVal.id; queue; user; deadline; cores = 1 + (id mod 8); phase = Phase.Ready };
        submit scheduler jobs.(id)
    | Dispatch queue when backlog scheduler queue = 0 -> ()
    | Dispatch queue ->
        let job = next scheduler queue in
        start scheduler job;
        answer (Handle.get job).JobVal.id
    | Reschedule (job, deadline) -> reschedule scheduler jobs.(job) deadline
    | Retire job -> retire scheduler jobs.(job)
    | Quota user -> answer (coresInUse scheduler user)
  in
  Array.iter run steps;
  weigh (scheduler, jobs)

let () = main plan replay
