(* One phase keeps what it allocates and the other does not. They take turns, one inside a third
   that ends by an exception. Given an argument, the first leaves no collecting to the second. *)

let kept = Array.make 100_000 []

let build () =
  for i = 1 to 2_000_000 do
    kept.(i mod 100_000) <- [ i; i ]
  done;
  if Array.length Sys.argv > 1 then Gc.major ()

let discard () =
  for i = 1 to 5_000_000 do
    ignore (Sys.opaque_identity [ i; i ])
  done

let () =
  for _ = 1 to 3 do
    Gcsim.phase "build" build;
    try
      Gcsim.phase "fail" (fun () ->
          Gcsim.phase "discard" discard;
          raise Exit)
    with Exit -> print_endline "caught"
  done;
  discard ()
