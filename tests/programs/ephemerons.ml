(* Each datum refers to its own key, so treating it as a strong field would free nothing. *)

let () =
  let keys = Array.init 2_000 ref in
  let entries = Array.init 20_000 (fun _ -> Ephemeron.K1.create ()) in
  for i = 0 to 99_999 do
    let key = ref i and entry = Ephemeron.K1.create () in
    Ephemeron.K1.set_key entry key;
    Ephemeron.K1.set_data entry (Array.make 30 key);
    keys.(i mod 2_000) <- key;
    entries.(i mod 20_000) <- entry
  done;
  let total = ref 0 in
  keys
  |> Array.iter (fun key ->
         let data = Option.get (Ephemeron.K1.get_data entries.(!key mod 20_000)) in
         total := !total + !(data.(0)));
  Printf.printf "%d\n" !total
