(* Allocates until its input has a line, then computes without allocating until it has another. *)

let kept = Array.make 100_000 []
let waiting () = Unix.select [ Unix.stdin ] [] [] 0. = ([], [], [])

let until_line work =
  while waiting () do
    work ()
  done;
  ignore (Unix.read Unix.stdin (Bytes.create 1) 0 1)

let () =
  until_line (fun () -> Array.iteri (fun i _ -> kept.(i) <- [ i; i ]) kept);
  until_line (fun () ->
      for i = 1 to 20_000_000 do
        ignore (Sys.opaque_identity i)
      done);
  print_endline "done"
