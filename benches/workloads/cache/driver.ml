open Workload
open Subject

let mean_size = 1024

let plan elements request =
  for _ = 1 to 5 * elements do
    let page = skewed (4 * elements) in
    request (page, (mean_size / 2) + roll mean_size)
  done

let replay elements steps =
  let blank _ = Handle.make { PageVal.url = 0L; size = 0; used = 0L } in
  let spare = ref (List.init (elements + (elements / 4)) blank) and cache = create () and now = ref 0 in
  let rec load url size =
    match !spare with
    | page :: others when bytes cache + size <= elements * mean_size ->
        spare := others;
        Handle.set page { PageVal.url; size; used = Int64.of_int !now };
        admit cache page
    | _ ->
        let oldest = victim cache in
        evict cache oldest;
        Handle.release oldest;
        spare := oldest :: !spare;
        load url size
  in
  let serve (page, size) =
    let url = scramble (Int64.of_int page) in
    now := !now + 1 + (size mod 16);
    let hit = find cache url in
    if hit == Handle.null then load url size
    else begin
      touch cache hit (Int64.of_int !now);
      answer (Handle.get hit).PageVal.size
    end
  in
  Array.iter serve steps;
  weigh (cache, spare)

let () = main plan replay
