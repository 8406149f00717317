(* Loaded by dynamic_link.ml. Only this module's global keeps the table alive. *)

let table = Hashtbl.create 16

let () =
  for i = 1 to 40_000 do
    Hashtbl.replace table i (string_of_int i)
  done

let measure () = Hashtbl.fold (fun _ text sum -> sum + String.length text) table 0
let () = at_exit (fun () -> Printf.printf "%d\n" (measure ()))
