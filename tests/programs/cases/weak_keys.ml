(* 100,000 weak keys, of which every other is held from the stack. Prints how many are left. *)

let () =
  let count = 100_000 in
  let weak = Weak.create count in
  let rec fill i held =
    if i = count then held
    else
      let key = ref i in
      Weak.set weak i (Some key);
      fill (i + 1) (if i mod 2 = 0 then key :: held else held)
  in
  let held = fill 0 [] in
  Gc.full_major ();
  let left = List.filter (Weak.check weak) (List.init count Fun.id) in
  Printf.printf "%d %d\n" (List.length left) (List.length (Sys.opaque_identity held))
