(* These primitives allocate in the major heap and store pointers without [caml_modify]. *)

let () =
  let kept = Array.make 40 [||] in
  let total = ref 0 in
  for i = 1 to 600 do
    let made = Array.make (1_000 + i) (if i mod 8 = 0 then [ i ] else []) in
    Array.fill made 100 500 [ i; i ];
    Array.blit (Array.init 200 (fun k -> [ k + i ])) 0 made 700 200;
    Array.blit made 700 made 650 200;
    let older = kept.((i + 20) mod 40) in
    if Array.length older > 0 then Array.fill older 0 50 [ -i ];
    kept.(i mod 40) <- Array.concat [ Array.sub made 400 500; Array.append made [| [ i ] |] ];
    let floats = Array.make 400 (float i) in
    total := Array.fold_left (List.fold_left ( + )) (!total + truncate floats.(399)) older
  done;
  Printf.printf "%d\n" !total
