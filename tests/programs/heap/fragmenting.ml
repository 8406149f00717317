(* Builds a large heap and drops nearly all of it, so that the runtime compacts by itself. *)

let () =
  let scattered = Array.make 2_000 [||] in
  let working = Array.make 5_000 [||] in
  for round = 1 to 3 do
    let bulk = Array.init 150_000 (fun i -> Array.make (2 + (i mod 13)) round) in
    Array.iteri (fun i _ -> scattered.(i) <- bulk.(75 * i)) scattered;
    for i = 1 to 1_200_000 do
      working.(i mod 5_000) <- Array.make (4 + (i mod 23)) i
    done
  done;
  let words = Array.fold_left (fun sum block -> sum + Array.length block) 0 in
  Printf.printf "%d %d\n" (words scattered) (words working)
