(* Off-heap memory, not allocation, causes nearly every collection. *)

let () =
  let recent = Array.make 64 (Bigarray.(Array1.create float64 c_layout) 1) in
  let notes = Array.make 20_000 [] in
  for i = 1 to 300_000 do
    let length = if i mod 100 = 0 then 4_000 else 500 + (i mod 400) in
    let block = Bigarray.(Array1.create float64 c_layout) length in
    block.{0} <- float i;
    if i mod 16 = 0 then recent.(i / 16 mod 64) <- block;
    if i mod 4 = 0 then notes.(i / 4 mod 20_000) <- [ i; length ]
  done;
  Printf.printf "%d\n" (Array.fold_left (fun sum note -> sum + List.hd note) 0 notes)
