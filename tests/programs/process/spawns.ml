(* Runs its arguments as a command, with the environment that it sees itself. *)

let () =
  let command = Array.sub Sys.argv 1 (Array.length Sys.argv - 1) in
  let child =
    Unix.create_process_env command.(0) command (Unix.environment ()) Unix.stdin Unix.stdout Unix.stderr
  in
  exit (match snd (Unix.waitpid [] child) with Unix.WEXITED status -> status | _ -> 1)
