(* OCaml's native compiler, linked anew so that it keeps its symbols. *)

let () = exit (Optmaindriver.main Sys.argv Format.err_formatter)
