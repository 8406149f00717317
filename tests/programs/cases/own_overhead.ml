(* Collects harder once its heap has passed a size, and counts its cycles by an alarm. *)
let () =
  let alarms = ref 0 in
  ignore (Gc.create_alarm (fun () ->
    incr alarms;
    let large = (Gc.quick_stat ()).heap_words > 10_000_000 in
    Gc.set { (Gc.get ()) with space_overhead = if large then 40 else 200 }));
  let kept = Array.make 200_000 [] in
  for i = 1 to 6_000_000 do kept.(i mod 200_000) <- List.init 3 (( + ) i) done;
  let { Gc.minor_collections; major_collections; top_heap_words; promoted_words; _ } =
    Gc.quick_stat () in
  Printf.eprintf "seen: %d %d %d %d %.0f\n" !alarms minor_collections major_collections
    top_heap_words promoted_words
