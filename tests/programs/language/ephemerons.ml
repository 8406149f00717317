(* Each datum refers to its own key, so treating it as a strong field would free nothing. *)

module Table = Ephemeron.K1.Make (struct
  type t = int ref

  let equal = ( == )
  let hash key = !key
end)

let () =
  let keys = Array.init 2_000 ref in
  let tables = Array.init 20 (fun _ -> Table.create 1_024) in
  for i = 0 to 99_999 do
    if i mod 1_000 = 0 then tables.(i / 1_000 mod 20) <- Table.create 1_024;
    let key = ref i in
    Table.add tables.(i / 1_000 mod 20) key (Array.make 30 key);
    keys.(i mod 2_000) <- key
  done;
  let datum key = Table.find tables.(!key / 1_000 mod 20) key in
  Printf.printf "%d\n" (Array.fold_left (fun sum key -> sum + !((datum key).(0))) 0 keys)
