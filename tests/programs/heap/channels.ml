(* Each channel owns an off-heap buffer, which speeds up the major collector. *)

let () =
  let output = open_out "lines.txt" in
  for i = 1 to 100 do
    Printf.fprintf output "line %d\n" i
  done;
  close_out output;
  let kept = Array.make 20_000 "" in
  for i = 0 to 2_999 do
    let input = open_in "lines.txt" in
    for line = 0 to 99 do
      kept.(((100 * i) + line) mod 20_000) <- input_line input
    done;
    close_in input
  done;
  print_endline kept.(12_345)
