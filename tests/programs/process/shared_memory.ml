(* Fills some MiB of a shared mapping of the given file, and prints the kernel's account of itself. *)
let () =
  let size = int_of_string Sys.argv.(2) lsl 20 in
  let file = Unix.openfile Sys.argv.(1) [ O_RDWR; O_CREAT ] 0o600 in
  Unix.unlink Sys.argv.(1);
  Bigarray.Genarray.fill (Unix.map_file file Bigarray.char Bigarray.c_layout true [| size |]) 'x';
  let status = open_in "/proc/self/status" in
  try
    while true do
      print_endline (input_line status)
    done
  with End_of_file -> ()
