(* Three domains each update a map of their own, and publish it through an atomic. *)

module Shard = Map.Make (Int)

let steps = int_of_string Sys.argv.(1)
let published = Array.init 3 (fun _ -> Atomic.make Shard.empty)

let work own () =
  let random = Random.State.make [| own |] in
  for step = 1 to steps do
    let key = Random.State.int random 30_000 in
    Atomic.set published.(own) (Shard.add key [ step; own ] (Atomic.get published.(own)));
    if step mod 64 = 0 then ignore (Shard.find_opt key (Atomic.get published.((own + 1) mod 3)))
  done

let () =
  let others = List.map (fun own -> Domain.spawn (work own)) [ 1; 2 ] in
  work 0 ();
  List.iter Domain.join others;
  Array.iter
    (fun it -> print_int (Shard.fold (fun key v sum -> sum + key + List.hd v) (Atomic.get it) 0))
    published
