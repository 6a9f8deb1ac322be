module Handle = Workload.Handle
module Ints = Workload.Ints

module Phase = struct
  type t = Ready | Running
end

module JobVal = struct
  type t = { id : int; queue : int; user : int; mutable deadline : int; cores : int; mutable phase : Phase.t }
end

open JobVal

module Jobs = Set.Make (struct
  type t = int * int * JobVal.t Handle.t

  let compare ((a, i, p) : t) ((b, j, q) : t) =
    if a <> b then a - b else if i <> j then i - j else Handle.id p - Handle.id q
end)

type ready = { mutable jobs : Jobs.t; mutable count : int }
type t = { ready : ready Ints.t; in_use : int ref Ints.t }

let create () = { ready = Ints.create 16; in_use = Ints.create 16 }
let backlog scheduler queue = try (Ints.find scheduler.ready queue).count with Not_found -> 0
let coresInUse scheduler user = try !(Ints.find scheduler.in_use user) with Not_found -> 0

let next scheduler queue =
  let _, _, first = Jobs.min_elt (Ints.find scheduler.ready queue).jobs in
  first

let entry table key make =
  try Ints.find table key
  with Not_found ->
    let made = make () in
    Ints.add table key made;
    made

let ready scheduler job = entry scheduler.ready job.queue (fun () -> { jobs = Jobs.empty; count = 0 })

let count scheduler j sign change =
  let job = Handle.get j in
  match job.phase with
  | Phase.Ready ->
      let ready = ready scheduler job in
      ready.jobs <- change (job.deadline, job.id, j) ready.jobs;
      ready.count <- ready.count + sign
  | Phase.Running ->
      let cores = entry scheduler.in_use job.user (fun () -> ref 0) in
      cores := !cores + (sign * job.cores)

let submit scheduler j = count scheduler j 1 Jobs.add
let retire scheduler j = count scheduler j (-1) Jobs.remove

let start scheduler j =
  retire scheduler j;
  (Handle.get j).phase <- Phase.Running;
  submit scheduler j

let reschedule scheduler j deadline =
  let job = Handle.get j in
  if job.phase = Phase.Ready then begin
    let ready = ready scheduler job in
    ready.jobs <- Jobs.add (deadline, job.id, j) (Jobs.remove (job.deadline, job.id, j) ready.jobs)
  end;
  job.deadline <- deadline
