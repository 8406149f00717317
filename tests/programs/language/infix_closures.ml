(* Only pointers into the middle of each closure block keep it, and its payload, alive. *)

let[@inline never] make n =
  let payload = List.init 8 (fun i -> n + i) in
  let rec first k = if k = 0 then List.hd payload else second (k - 1)
  and second k = if k = 0 then List.length payload else third (k - 1)
  and third k = if k = 0 then n else first (k - 1) in
  if n land 1 = 0 then second else third

let () =
  let kept = Array.init 10_000 make in
  let total = ref 0 in
  for i = 1 to 150_000 do
    kept.(i mod 10_000) <- make i;
    total := !total + kept.(7 * i mod 10_000) (i mod 5)
  done;
  Printf.printf "%d\n" !total
