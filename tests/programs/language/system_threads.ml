(* While one thread runs, the others' data is held only by their suspended stacks. *)

let work results index =
  let kept = Array.make 5_000 [] in
  for i = 1 to 150_000 do
    kept.(i mod 5_000) <- [ i; index ];
    if i mod 1_000 = 0 then Thread.yield ()
  done;
  results.(index) <- Array.fold_left (List.fold_left ( + )) 0 kept

let () =
  let results = Array.make 4 0 in
  List.iter Thread.join (List.init 4 (Thread.create (work results)));
  Array.iter (Printf.printf "%d\n") results
