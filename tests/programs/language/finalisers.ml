(* Prints only after collecting everything, when the counts no longer depend on the settings. *)

let () =
  let first = ref 0 and last = ref 0 and cycles = ref 0 in
  let alarm = Gc.create_alarm (fun () -> incr cycles) in
  let kept = Array.make 10_000 [] in
  for i = 1 to 400_000 do
    let value = [ i; i; i ] in
    if i mod 100 = 0 then Gc.finalise (fun dead -> first := !first + List.hd dead) value;
    if i mod 100 = 1 then Gc.finalise_last (fun () -> incr last) value;
    kept.(i mod 10_000) <- value
  done;
  Array.fill kept 0 10_000 [];
  Gc.full_major ();
  Gc.delete_alarm alarm;
  Printf.printf "%d %d %b\n" !first !last (!cycles > 0)
