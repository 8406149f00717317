(* Large Bigarrays of which only the first page is ever written. *)
open Bigarray

let () =
  let make () = Array1.create char c_layout 40_000_000 in
  let kept = Array.init 8 (fun _ -> make ()) in
  for i = 1 to 200 do
    kept.(i mod 8) <- make ();
    kept.(i mod 8).{0} <- 'x';
    ignore (Sys.opaque_identity (List.init 5000 Fun.id))
  done
