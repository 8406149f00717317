(* A dead old cell points at its young successor, so whole chains of dead cells are promoted. *)

let () =
  let queue = Queue.create () in
  let total = ref 0 in
  for i = 1 to 3_000_000 do
    Queue.push (i, i land 255) queue;
    if Queue.length queue > 20_000 then total := !total + snd (Queue.pop queue)
  done;
  Printf.printf "%d\n" !total
