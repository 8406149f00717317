(* The runtime turns a fault into an exception, and resumes allocating from a saved pointer. *)

let rec endless n = 1 + endless (n + 1)

let () =
  Gc.set { (Gc.get ()) with stack_limit = 1 lsl 20 };
  let kept = Array.make 10_000 [] in
  for round = 1 to 3 do
    for i = 1 to 200_000 do
      kept.(i mod 10_000) <- [ i; round ]
    done;
    (* A call into C saves the allocation pointer. Without one, 4.13 reuses live young blocks. *)
    Printf.printf "round %d\n%!" round;
    try print_int (endless 0) with Stack_overflow -> print_endline "overflow"
  done;
  Printf.printf "%d\n" (Array.fold_left (List.fold_left ( + )) 0 kept)
