(* Declares memory outside the heap as some C libraries do, and frees it all before its exit. *)
external take : (int [@untagged]) -> unit = "unused" "caml_alloc_dependent_memory" [@@noalloc]
external give : (int [@untagged]) -> unit = "unused" "caml_free_dependent_memory" [@@noalloc]

let () =
  let kept = Array.make 10_000 [] in
  for i = 1 to 1_000_000 do
    take 1000;
    kept.(i mod 10_000) <- [ i; i ]
  done;
  for _ = 1 to 1_000_000 do give 1000 done
