(* Asks three times for each kind of collection. *)

let () =
  let kept = Array.make 20_000 [] in
  let slice () = ignore (Gc.major_slice 50_000) in
  for _ = 1 to 3 do
    [ Gc.minor; slice; Gc.major; Gc.full_major; Gc.compact ]
    |> List.iter (fun collect ->
           for i = 1 to 50_000 do
             kept.(i mod 20_000) <- [ i; i ]
           done;
           collect ())
  done;
  Printf.printf "%d\n" (Array.fold_left (List.fold_left ( + )) 0 kept)
