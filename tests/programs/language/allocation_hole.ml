(* The compiler combines these allocations. When the bounds check between them raises, part of
   the minor heap is left uninitialised, so its headers are not back to back. *)

let[@inline never] check_first table i = (Some i, [ table.(i) + 1 ])

let[@inline never] check_between table i =
  let option = Some i in
  let item = table.(i) + 1 in
  (option, [ item ])

let () =
  let table = Array.init 5 Fun.id in
  let kept = Array.make 10_000 (None, []) in
  let caught = ref 0 in
  for i = 1 to 400_000 do
    let build = if i land 1 = 0 then check_first else check_between in
    try kept.(i mod 10_000) <- build table (i mod 7) with Invalid_argument _ -> incr caught
  done;
  Printf.printf "%d %d\n" !caught (Array.fold_left (fun n (_, l) -> n + List.length l) 0 kept)
