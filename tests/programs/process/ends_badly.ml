(* Works for so many rounds, and then exits with a status, crashes, or leaks until it is ended. *)
let () =
  let kept = Array.make 10_000 [] in
  for i = 1 to int_of_string Sys.argv.(1) do kept.(i mod 10_000) <- [ i; i ] done;
  match Sys.argv.(2) with
  | "crash" -> Unix.kill (Unix.getpid ()) Sys.sigabrt
  | "leak" ->
    while true do
      for i = 1 to 2000 do kept.(i) <- i :: kept.(i) done;
      Unix.sleepf 0.001
    done
  | status -> exit (int_of_string status)
