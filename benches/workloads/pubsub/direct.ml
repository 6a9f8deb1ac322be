module Handle = Workload.Handle
module Ints = Workload.Ints

module ClientVal = struct
  type t = { id : int; mutable online : bool }
end

module Topics = Hashtbl.Make (struct
  type t = string

  let equal = String.equal
  let hash = Hashtbl.hash
end)

module Clients = Set.Make (struct
  type t = ClientVal.t Handle.t

  let compare a b = Handle.id a - Handle.id b
end)

(* Presence is tested at delivery, which makes `setOnline` free. *)
type t = { by_topic : Clients.t ref Topics.t; by_client : string list Ints.t }

let create () = { by_topic = Topics.create 16; by_client = Ints.create 16 }
let topics_of broker client = try Ints.find broker.by_client (Handle.id client) with Not_found -> []
let topics broker client callback = List.iter callback (topics_of broker client)

let recipients broker topic callback =
  let deliver client = if (Handle.get client).ClientVal.online then callback client in
  Option.iter (fun clients -> Clients.iter deliver !clients) (Topics.find_opt broker.by_topic topic)

let subscribe broker topic client =
  let clients =
    try Topics.find broker.by_topic topic
    with Not_found ->
      let clients = ref Clients.empty in
      Topics.add broker.by_topic topic clients;
      clients
  in
  let more = Clients.add client !clients in
  if more != !clients then begin
    clients := more;
    Ints.replace broker.by_client (Handle.id client) (topic :: topics_of broker client)
  end

let unsubscribe broker topic client =
  match Topics.find broker.by_topic topic with
  | exception Not_found -> ()
  | clients ->
      let fewer = Clients.remove client !clients in
      if fewer != !clients then begin
        if Clients.is_empty fewer then Topics.remove broker.by_topic topic else clients := fewer;
        let others = List.filter (fun other -> not (String.equal other topic)) (topics_of broker client) in
        Ints.replace broker.by_client (Handle.id client) others
      end

let setOnline _ client online = (Handle.get client).ClientVal.online <- online
