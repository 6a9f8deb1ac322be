(* A generated module gets only the sections that it mentions. *)
(*: Vec *)

module Vec = struct
  type 'a t = { mutable items : 'a array; mutable length : int }

  let create () = { items = [||]; length = 0 }
  let length vec = vec.length
  let get vec at = vec.items.(at)
  let set vec at item = vec.items.(at) <- item
  let pop vec = vec.length <- vec.length - 1
  let copy vec = { items = Array.sub vec.items 0 vec.length; length = vec.length }
  let of_list items = { items = Array.of_list items; length = List.length items }
  let to_list vec = List.init vec.length (get vec)

  let push vec item =
    if vec.length = Array.length vec.items then
      vec.items <- Array.append vec.items (Array.make (vec.length + 4) item);
    vec.items.(vec.length) <- item;
    vec.length <- vec.length + 1
end
(*: Handle *)

module Handle = struct
  type 'a t = Null | Handle of { id : int; mutable value : 'a }

  let made = Atomic.make 1
  let null = Null
  let make value = Handle { id = Atomic.fetch_and_add made 1; value }
  let id = function Null -> 0 | Handle handle -> handle.id
  let[@inline] get = function Null -> invalid_arg "null handle" | Handle handle -> handle.value
  let[@inline] set handle value = match handle with Null -> () | Handle handle -> handle.value <- value
end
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
