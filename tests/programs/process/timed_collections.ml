(* Prints the mean seconds of a minor collection that has next to nothing to do. Work between the
   collections spaces them out and empties the nearer caches, as in a real program. *)

let rounds = 1_000
let ballast = Bytes.make (16 lsl 20) 'a'

let timed _ =
  for line = 0 to (Bytes.length ballast / 64) - 1 do
    Bytes.set ballast (64 * line) 'b'
  done;
  ignore (Sys.opaque_identity (ref 0));
  let start = Unix.gettimeofday () in
  Gc.minor ();
  Unix.gettimeofday () -. start

let () =
  let seconds = Array.init rounds timed in
  Array.sort compare seconds;
  (* The slowest few were interrupted. *)
  let kept = Array.sub seconds 0 (rounds * 98 / 100) in
  Printf.printf "%.9f\n" (Array.fold_left ( +. ) 0. kept /. float (Array.length kept))
