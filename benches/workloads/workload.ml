(* The harness of `workload.h`, for OCaml. The same plans give the same digests. *)

(* Gives direct code the same handles that generated code has. *)
module Handle = struct
  type 'a t = Null | Handle of { id : int; mutable value : 'a }

  let made = ref 0
  let null = Null
  let make value = incr made; Handle { id = !made; value }
  let[@inline] id = function Null -> 0 | Handle handle -> handle.id
  let[@inline] get = function Null -> invalid_arg "null handle" | Handle handle -> handle.value
  let release _ = ()
  let[@inline] set handle value = match handle with Null -> () | Handle handle -> handle.value <- value
end

module Ints = Hashtbl.Make (struct
  type t = int

  let equal = Int.equal
  let hash = Hashtbl.hash
end)

module Longs = Hashtbl.Make (struct
  type t = int64

  let equal = Int64.equal
  let hash = Hashtbl.hash
end)

let[@inline] stir x shift = Int64.logxor x (Int64.shift_right_logical x shift)

let[@inline] scramble x =
  stir (Int64.mul (stir (Int64.mul (stir x 30) 0xbf58476d1ce4e5b9L) 27) 0x94d049bb133111ebL) 31

let remainder x divisor = Int64.to_int (Int64.unsigned_rem x (Int64.of_int divisor))
let thrown = ref 0L

let roll sides =
  thrown := Int64.succ !thrown;
  remainder (scramble (Int64.mul !thrown 0x9e3779b97f4a7c15L)) sides

let skewed sides = roll (roll sides + 1)

(* A pool to draw from is a table from positions. *)
let put pool item = Ints.add pool (Ints.length pool) item
let pick pool = Ints.find pool (roll (Ints.length pool))

let draw pool =
  let at = roll (Ints.length pool) and last = Ints.length pool - 1 in
  let drawn = Ints.find pool at in
  Ints.replace pool at (Ints.find pool last);
  Ints.remove pool last;
  drawn

let digest = Bytes.make 8 '\000'

let[@inline] absorb factor value =
  Bytes.set_int64_ne digest 0 (Int64.add (Int64.mul (Bytes.get_int64_ne digest 0) factor) (Int64.of_int value))

let answer value = absorb 5L value
let member value = absorb 1L value
let bytes = ref 0

(* To be called last, with the structure and the driver's handles. *)
let weigh alive = if !bytes = 0 then bytes := 8 * Obj.reachable_words (Obj.repr alive)

(* `workload ELEMENTS ROUNDS`. The first round warms the caches and measures memory. *)
let main plan replay =
  let elements = int_of_string Sys.argv.(1) and spent = ref 0.0 and calls = ref 0 in
  for round = 0 to int_of_string Sys.argv.(2) do
    let planned = ref [] in
    plan elements (fun step -> planned := step :: !planned);
    let steps = Array.of_list (List.rev !planned) in
    planned := [];
    Gc.full_major ();
    let start = Sys.time () in
    replay elements steps;
    if round > 0 then begin
      spent := !spent +. Sys.time () -. start;
      calls := !calls + Array.length steps
    end
  done;
  Printf.printf {|{"digest": %Lu, "ns": %f, "bytes": %d}|} (Bytes.get_int64_ne digest 0)
    (!spent *. 1e9 /. float !calls) !bytes
