(* A generated module gets only the sections that it mentions. *)
(*: Vec *)

module Vec = struct
  type 'a t = { mutable items : 'a array; mutable length : int }

  let create () = { items = [||]; length = 0 }
  let length vec = vec.length
  let get vec at = vec.items.(at)
  let set vec at item = vec.items.(at) <- item
  let copy vec = { items = Array.sub vec.items 0 vec.length; length = vec.length }
  let of_list items = { items = Array.of_list items; length = List.length items }
  let to_list vec = List.init vec.length (get vec)

  (* Room to spare is filled with what is or was the first item, so at most one that has gone is kept alive. *)
  let resize vec room =
    let items = Array.make room vec.items.(0) in
    Array.blit vec.items 0 items 0 vec.length;
    vec.items <- items

  let push vec item =
    if vec.length = 0 then vec.items <- Array.make 4 item
    else if vec.length = Array.length vec.items then resize vec ((2 * vec.length) + 4);
    vec.items.(vec.length) <- item;
    vec.length <- vec.length + 1

  let pop vec =
    if vec.length = 0 then invalid_arg "Vec.pop";
    vec.length <- vec.length - 1;
    if vec.length = 0 then vec.items <- [||]
    else if (4 * vec.length) + 16 < Array.length vec.items then resize vec (2 * vec.length)
    else vec.items.(vec.length) <- vec.items.(0)
end
(*: Handle *)

module Handle = struct
  (* A client reads a copy of a value that holds a collection. *)
  type 'a access = Free | Held | Copied of ('a -> 'a) [@@warning "-37"]
  type 'a t = Null | Handle of { id : int; mutable value : 'a; mutable access : 'a access }

  let made = Atomic.make 1
  let null = Null
  let make value = Handle { id = Atomic.fetch_and_add made 1; value; access = Free }
  let id = function Null -> 0 | Handle handle -> handle.id

  let[@inline] get = function
    | Null -> invalid_arg "null handle"
    | Handle { value; access = Free | Held; _ } -> value
    | Handle { value; access = Copied copy; _ } -> copy value

  let set handle value =
    match handle with
    | Null -> ()
    | Handle handle when handle.access == Free -> handle.value <- value
    | Handle _ -> invalid_arg "a structure holds this handle, so only its ops may change it"

  let release = function Null -> () | Handle handle -> handle.access <- Free
end
(*: read_val *)

let[@inline] read_val = function Handle.Null -> invalid_arg "null handle" | Handle.Handle handle -> handle.value
(*: write_val *)

let[@inline] write_val handle value =
  match handle with Handle.Null -> () | Handle.Handle handle -> handle.value <- value
(*: is_held *)

let[@inline] is_held = function Handle.Null -> true | Handle.Handle handle -> handle.access != Handle.Free
(*: set_access *)

let set_access handle access = match handle with Handle.Null -> () | Handle.Handle handle -> handle.access <- access
(*: wrap32 *)

let[@inline] wrap32 value = (value lsl 31) asr 31
(*: make_longs *)

let make_longs count = Bytes.make (8 * count) '\000'
(*: count_longs *)

let[@inline] count_longs longs = Bytes.length longs / 8
(*: get_long *)

let[@inline] get_long longs at = Bytes.get_int64_ne longs (8 * at)
(*: set_long *)

let[@inline] set_long longs at value = Bytes.set_int64_ne longs (8 * at) value
(*: round32 *)

let[@inline] round32 value = Int32.float_of_bits (Int32.bits_of_float value)
(*: trailing_zeros *)

let rec trailing_zeros value = if value land 1 = 1 || value = 0 then 0 else 1 + trailing_zeros (value lsr 1)
(*: trailing_zeros64 *)

let trailing_zeros64 value = if value = Int64.min_int then 63 else trailing_zeros (Int64.to_int value)
(*: unfused_mul *)

(* On ARM, ocamlopt fuses a product with the sum that takes it. This leaves only an exact product to fuse. *)
let[@inline] unfused_mul left right = left *. right *. 1.0
(*: option_is_some *)

let[@inline] option_is_some = function Some _ -> true | None -> false
(*: option_get *)

let[@inline] option_get = function Some value -> value | None -> invalid_arg "no value"
(*: utf8_continues *)

let[@inline] utf8_continues text at = String.get_uint8 text at land 0xC0 = 0x80
(*: utf8_length *)

let utf8_length text =
  let count = ref 0 in
  for at = 0 to String.length text - 1 do
    if not (utf8_continues text at) then incr count
  done;
  !count
(*: utf8_sub utf8_skip *)

(* The offset that is [count] code points after [at], or else the end. *)
let rec utf8_skip text at count =
  if at = String.length text then at
  else if utf8_continues text at then utf8_skip text (at + 1) count
  else if count = 0 then at
  else utf8_skip text (at + 1) (count - 1)

let utf8_sub text from until =
  let start = utf8_skip text 0 from in
  String.sub text start (utf8_skip text start (until - from) - start)
(*: has_substring *)

let has_substring text part =
  let size = String.length part in
  let rec agrees start at = at = size || (text.[start + at] = part.[at] && agrees start (at + 1)) in
  let rec search start = start + size <= String.length text && (agrees start 0 || search (start + 1)) in
  search 0
(*: utf8_decode *)

let utf8_decode text =
  let points = Vec.create () in
  for at = 0 to String.length text - 1 do
    let byte = String.get_uint8 text at and last = Vec.length points - 1 in
    if utf8_continues text at && last >= 0 then Vec.set points last ((Vec.get points last lsl 6) lor (byte land 0x3F))
    else Vec.push points (byte land if byte < 0x80 then 0x7F else if byte < 0xF0 then 0x1F else 0x07)
  done;
  points
(*: utf8_encode *)

let utf8_encode point =
  let bytes = Buffer.create 4 in
  Buffer.add_utf_8_uchar bytes (if Uchar.is_valid point then Uchar.of_int point else Uchar.rep);
  Buffer.contents bytes
(*: first_step_of *)

(* A cursor cannot go back, so a step that was forced again would give a later item. *)
let first_step_of next =
  let taken = Stdlib.ref 0 in
  let rec step at =
    if !taken <> at then invalid_arg "a step of a sequence was forced twice; collect the items first";
    taken := at + 1;
    match next () with
    | Some item -> Stdlib.Seq.Cons (item, fun () -> step (at + 1))
    | None -> Stdlib.Seq.Nil
  in
  step 0
