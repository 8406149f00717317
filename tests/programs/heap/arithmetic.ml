(* Computes much and keeps nothing, so that no setting of the collector makes it faster. *)
let () =
  let sum = ref 0 in
  for i = 1 to 200_000 do
    for j = 1 to 2000 do sum := (!sum * 31) + (i lxor j) done;
    ignore (Sys.opaque_identity (i, !sum))
  done;
  Printf.printf "%d\n" !sum
