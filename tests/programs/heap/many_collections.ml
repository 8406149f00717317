(* Once its input ends, makes far more collections than the ring has room to report. *)

let () =
  print_endline "ready";
  (try ignore (read_line ()) with End_of_file -> ());
  for i = 1 to 400_000 do
    ignore (Sys.opaque_identity (ref i));
    Gc.minor ()
  done;
  print_endline "done"
