(* Prints when one long collection began and ended. Marking a shuffled chain misses every cache. *)
type node = { mutable next : node option }

let () =
  let nodes = Array.init 3_000_000 (fun _ -> { next = None }) in
  let count = Array.length nodes in
  Array.iteri (fun i node -> node.next <- Some nodes.((i + 1_234_567) mod count)) nodes;
  let first = nodes.(0) in
  Gc.major ();
  let start = Unix.gettimeofday () in
  Gc.full_major ();
  Printf.printf "%f %f\n" start (Unix.gettimeofday ());
  ignore (Sys.opaque_identity first)
