(* Replaces the entries of a table for so many CPU seconds, or until a file exists. It then checks
   what it holds, weak pointers included, and prints the most words between two minor
   collections: a major cycle forces some early. *)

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
  let collections = ref (-1) and at_last = ref infinity and most = ref 0. in
  for _ = 1 to 10_000 do
    run 10;
    let now = (Gc.quick_stat ()).minor_collections in
    if now <> !collections then begin
      most := Float.max !most (Gc.minor_words () -. !at_last);
      at_last := Gc.minor_words ();
      collections := now
    end
  done;
  Table.iter (fun key it -> assert (it = entry key)) !table;
  for i = 0 to 99 do
    assert (Weak.check weak i)
  done;
  Printf.printf "%.0f\n" !most
