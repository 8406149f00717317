(* Allocates alone for a while, and then in three domains. *)

let churn seed =
  let kept = Array.make 10_000 [] in
  for i = 1 to 1_000_000 do
    kept.(i mod 10_000) <- [ i; seed ]
  done;
  Array.fold_left (List.fold_left ( + )) 0 kept

let () =
  let alone = churn 0 in
  let others = List.map (fun seed -> Domain.spawn (fun () -> churn seed)) [ 1; 2 ] in
  let own = churn 3 in
  Printf.printf "%d\n" (List.fold_left (fun sum it -> sum + Domain.join it) (alone + own) others)
