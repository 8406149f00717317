(* Each marked line allocates so many bytes a round, and a "kept" block outlives any minor heap. *)
let rounds = 1_500_000
let ring = 100_000
let pairs = Array.make ring (0, 0)
let twins = Array.make ring (0, 0)
let rows = Array.make ring [||]
let tables = Array.make 2_000 [||]
let round i =
  ignore (Sys.opaque_identity (i, i, i, i, i, i, i)); (* 64 dropped *)
  pairs.(i mod ring) <- (i, i); (* 24 kept *)
  let twin = (i + 1, i) in (* 24 kept *)
  let brief = (i, i + 2, i) in (* 32 dropped *)
  twins.(i mod ring) <- twin;
  ignore (Sys.opaque_identity brief);
  rows.(i mod ring) <- Array.make 4 i; (* 40 kept *)
  ignore (Sys.opaque_identity (List.init 3 succ)); (* 72 dropped *)
  if i mod 100 = 0 then tables.(i / 100 mod 2_000) <- Array.make 399 i (* 32 direct *)
let () =
  for i = 1 to rounds do round i done;
  print_int (fst pairs.(1) + fst twins.(1) + Array.length rows.(1) + Array.length tables.(1))
