(* Every reference to the kept data is stored by an atomic operation. *)

let () =
  let cells = Array.init 20_000 (fun _ -> Atomic.make []) in
  for i = 1 to 1_000_000 do
    let cell = cells.(i * 7 mod 20_000) in
    match Atomic.get cell with
    | _ when i mod 3 = 0 -> Atomic.set cell [ i ]
    | [] | [ _ ] as seen -> assert (Atomic.compare_and_set cell seen (i :: seen))
    | _ -> assert (not (Atomic.compare_and_set cell [] [ i ]))
  done;
  Printf.printf "%d\n" (Array.fold_left (fun sum cell -> sum + List.length (Atomic.get cell)) 0 cells)
