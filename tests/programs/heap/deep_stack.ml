(* Every one of 100,000 frames holds a root while many collections pass. *)

let rec descend depth =
  if depth = 0 then begin
    for i = 1 to 200_000 do
      ignore (Sys.opaque_identity (i, i))
    done;
    0
  end
  else
    let held = Sys.opaque_identity [ depth; 1 ] in
    let below = descend (depth - 1) in
    below + List.hd held

let () =
  for _ = 1 to 3 do
    Printf.printf "%d\n" (descend 100_000)
  done
