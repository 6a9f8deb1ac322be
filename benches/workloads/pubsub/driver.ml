open Workload
open Subject

type step = Subscribe of int * int | Unsubscribe of int * int | Publish of int | Presence of int * bool | Topics of int

let plan elements step =
  let subscriptions = Ints.create elements and topics = elements / 8 and clients = elements / 4 in
  for i = 0 to (2 * elements) - 1 do
    let topic = skewed topics in
    let client = roll clients in
    put subscriptions (topic, client);
    step (Subscribe (topic, client));
    if i >= elements then begin
      let topic, client = draw subscriptions in
      step (Unsubscribe (topic, client));
      for _ = 1 to 2 do step (Publish (skewed topics)) done;
      let client = roll clients in
      let online = roll 3 = 0 in
      step (if i mod 2 = 1 then Presence (client, online) else Topics client)
    end
  done

let names =
  let name i = (if i mod 2 = 1 then "room/" else "sensors/building/") ^ string_of_int i in
  Array.init (int_of_string Sys.argv.(1) / 8) name

let replay elements steps =
  let broker = create () in
  let clients = Array.init (elements / 4) (fun id -> Handle.make { ClientVal.id; online = id mod 3 = 0 }) in
  let serve = function
    | Subscribe (topic, client) -> subscribe broker names.(topic) clients.(client)
    | Unsubscribe (topic, client) -> unsubscribe broker names.(topic) clients.(client)
    | Publish topic -> recipients broker names.(topic) (fun client -> member (Handle.get client).ClientVal.id)
    | Presence (client, online) -> setOnline broker clients.(client) online
    | Topics client -> topics broker clients.(client) (fun name -> member (String.length name))
  in
  Array.iter serve steps;
  weigh (broker, clients)

let () = main plan replay
