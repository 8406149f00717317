(* Allocates 96 MB, irregularly so that the trace is long, then dies with no chance to clean up. *)

let () =
  let kept = Array.make 10_000 [] in
  for i = 1 to 2_000_000 do
    kept.(Random.int 10_000) <- [ i; i ]
  done;
  print_endline "dying";
  Unix.kill (Unix.getpid ()) Sys.sigkill
