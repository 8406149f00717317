(* Prints each signal that it gets, until SIGTERM or SIGHUP. *)
let () =
  let handle name signal last =
    Sys.set_signal signal (Signal_handle (fun _ -> print_endline name; if last then exit 3)) in
  handle "usr1" Sys.sigusr1 false;
  handle "usr2" Sys.sigusr2 false;
  handle "int" Sys.sigint false;
  handle "term" Sys.sigterm true;
  handle "hup" Sys.sighup true;
  print_endline "ready";
  for _ = 1 to 20_000 do
    ignore (Sys.opaque_identity (List.init 100 Fun.id));
    Unix.sleepf 0.001
  done
