module Handle = Workload.Handle
module Longs = Workload.Longs

module PageVal = struct
  type t = { url : int64; size : int; mutable used : int64 }
end

open PageVal

(* The spec allows any time in `touch`, so the order of use is a tree and not a list. *)
module ByUse = Set.Make (struct
  type t = int64 * PageVal.t Handle.t

  let compare ((a, p) : t) ((b, q) : t) = if a < b then -1 else if a > b then 1 else Handle.id p - Handle.id q
end)

type t = { by_url : PageVal.t Handle.t Longs.t; mutable by_use : ByUse.t; mutable total : int }

let create () = { by_url = Longs.create 16; by_use = ByUse.empty; total = 0 }
let find cache url = try Longs.find cache.by_url url with Not_found -> Handle.null
let victim cache = snd (ByUse.min_elt cache.by_use)
let bytes cache = cache.total

let admit cache p =
  let page = Handle.get p in
  Longs.add cache.by_url page.url p;
  cache.by_use <- ByUse.add (page.used, p) cache.by_use;
  cache.total <- cache.total + page.size

let touch cache p now =
  let page = Handle.get p in
  cache.by_use <- ByUse.add (now, p) (ByUse.remove (page.used, p) cache.by_use);
  page.used <- now

let evict cache p =
  let page = Handle.get p in
  Longs.remove cache.by_url page.url;
  cache.by_use <- ByUse.remove (page.used, p) cache.by_use;
  cache.total <- cache.total - page.size
