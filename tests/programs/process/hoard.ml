(* For so many seconds, keeps up to so many of the latest of its results. *)

let () =
  let until = Unix.gettimeofday () +. float_of_string Sys.argv.(1) in
  let most = int_of_string Sys.argv.(2) and kept = Queue.create () in
  while Unix.gettimeofday () < until do
    Queue.push (String.concat "" (List.init 20 string_of_int)) kept;
    if Queue.length kept > most then ignore (Queue.pop kept)
  done
