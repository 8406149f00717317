(* Copies its input to both outputs, then exits with the status given as its argument. *)

let () =
  try
    while true do
      let line = read_line () in
      print_endline line;
      prerr_endline line
    done
  with End_of_file -> exit (int_of_string Sys.argv.(1))
