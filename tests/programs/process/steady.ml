(* Replaces the entries of a table for so many CPU seconds, or until a file exists. It then checks
   what it holds, weak pointers included, and prints the words between two minor collections. *)

module Table = Map.Make (Int)

let size = 50_000
let entry key = (key, [ string_of_int key; "entry" ])
let weak = Weak.create 100

let () =
  let finished =
    match Sys.argv with
    | [| _; "until"; file |] -> fun () -> Sys.file_exists file || Sys.time () > 60.
    | _ ->
        let seconds = float_of_string Sys.argv.(1) in
        fun () -> Sys.time () >= seconds
  in
  let table = ref Table.empty and key = ref 0 in
  let step () =
    incr key;
    let own = entry !key in
    if !key mod (size / 100) = 0 then Weak.set weak (!key mod size * 100 / size) (Some own);
    table := Table.add !key own (Table.remove (!key - size) !table)
  in
  let run steps =
    for _ = 1 to steps do
      step ()
    done
  in
  while not (finished ()) do
    run 1000
  done;
  let before = Gc.quick_stat () in
  run 100_000;
  let after = Gc.quick_stat () in
  Table.iter (fun key it -> assert (it = entry key)) !table;
  for i = 0 to 99 do
    assert (Weak.check weak i)
  done;
  Printf.printf "%.0f\n"
    ((after.minor_words -. before.minor_words)
    /. float (after.minor_collections - before.minor_collections))
