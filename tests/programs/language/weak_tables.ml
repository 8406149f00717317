(* Hash-consing: the program reads weak values that other settings would have freed. *)

module Table = Weak.Make (struct
  type t = int list

  let equal = ( = )
  let hash = Hashtbl.hash
end)

let () =
  let table = Table.create 1_024 in
  let kept = Array.make 10_000 [] in
  for i = 1 to 150_000 do
    let key = if i mod 10 = 0 then i mod 30_000 else i in
    kept.(i mod 10_000) <- Table.merge table [ key; key + 1; key + 2 ]
  done;
  let shared value = Table.find table value == value in
  Printf.printf "%b %d\n" (Array.for_all shared kept) (List.hd kept.(17))
