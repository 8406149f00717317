(* Keeps one list in twenty for a while. Its trace is small, so a replay takes no time. *)

let () =
  let kept = Array.make 10_000 [] in
  for i = 1 to 400_000 do
    let cells = Sys.opaque_identity [ i; i ] in
    if i mod 20 = 0 then kept.(i / 20 mod 10_000) <- cells
  done
