(* fork_shapes SHAPE: the ways in which programs fork. All of them inherit one table. *)

let table = Array.init 400_000 (fun i -> [ i; i ])

let churn count =
  let kept = Array.make 10_000 [] in
  for i = 1 to count do
    kept.(i mod 10_000) <- i :: table.(i mod 1000)
  done;
  Printf.printf "%d\n%!" (List.hd kept.(1))

let start work =
  match Unix.fork () with
  | 0 -> work (); exit 0
  | child -> child

let await child = assert (snd (Unix.waitpid [] child) = Unix.WEXITED 0)
let together count work = List.iter await (List.init count (fun _ -> start work))

let () =
  match Sys.argv.(1) with
  | "nested" -> together 1 (fun () -> churn 500_000; together 2 (fun () -> churn 500_000))
  | "at_once" -> together 2 (fun () -> churn 500_000; Unix._exit 0)
  | "compacted" -> Gc.compact (); together 2 (fun () -> churn 500_000; ignore (Gc.stat ()))
  | "exec" -> together 20 (fun () -> Unix.execvp "true" [| "true" |]); churn 500_000
  | "daemon" -> ignore (start (fun () -> ignore (start (fun () -> churn 2_000_000))))
  | "idle" -> ignore (start (fun () -> Unix.sleep 20)); churn 500_000
  | "busy" -> together 2 (fun () -> while Sys.time () < 0.5 do churn 500_000 done)
  | "many" -> for _ = 1 to 80 do together 1 (fun () -> churn 200_000) done
  | "shares" -> together 3 (fun () -> churn 20_000; Unix.sleep 1)
  | "marks" -> together 3 (fun () -> churn 20_000; Gc.full_major (); Unix.sleep 1)
  | shape -> invalid_arg shape
