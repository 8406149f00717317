(* Until a file exists, or for a minute, keeps up to so many of the latest of its results. *)

let () =
  let until = Unix.gettimeofday () +. 60. in
  let most = int_of_string Sys.argv.(2) and kept = Queue.create () in
  while Unix.gettimeofday () < until && not (Sys.file_exists Sys.argv.(1)) do
    for _ = 1 to 1000 do
      Queue.push (String.concat "" (List.init 20 string_of_int)) kept;
      if Queue.length kept > most then ignore (Queue.pop kept)
    done
  done
