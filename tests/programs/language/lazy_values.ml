(* Forcing rewrites a block as a forwarder, which the collector then cuts out. *)

let () =
  let cells = Array.init 20_000 (fun i -> lazy [ i ]) in
  let total = ref 0 in
  for i = 1 to 300_000 do
    let captured = Array.make 6 i in
    let cell = lazy [ captured.(0); i ] in
    if i mod 3 = 0 then total := !total + List.length (Lazy.force cell);
    cells.(i mod 20_000) <- cell;
    total := !total + List.hd (Lazy.force cells.(7 * i mod 20_000))
  done;
  Printf.printf "%d\n" !total
