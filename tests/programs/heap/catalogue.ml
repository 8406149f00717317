(* A catalogue that is queried and revised for a long time: [catalogue ITEMS REQUESTS]. *)

module Tags = Map.Make (String)

type item = { title : string; tags : int Tags.t; prices : float list }

let words = Array.init 5000 (Printf.sprintf "word%d")
let word () = words.(Random.int (Array.length words))

let item () =
  { title = String.concat " " [ word (); word (); word () ];
    tags = List.fold_left (fun tags n -> Tags.add (word ()) n tags) Tags.empty [ 1; 2; 3; 4 ];
    prices = List.init 4 (fun _ -> Random.float 100.) }

let score { title; tags; prices } =
  let history = List.concat_map (fun price -> List.init 12 (fun day -> (day, price))) prices in
  List.length (List.filter (fun (day, price) -> float day < price) history)
  + List.length (String.split_on_char ' ' title)
  + List.length (Tags.bindings tags)

let () =
  let size = int_of_string Sys.argv.(1) in
  let catalogue = Hashtbl.create size in
  for key = 0 to size - 1 do Hashtbl.add catalogue key (item ()) done;
  let total = ref 0 in
  for request = 1 to int_of_string Sys.argv.(2) do
    let key = Random.int size in
    total := !total + score (Hashtbl.find catalogue key);
    if request mod 4 = 0 then Hashtbl.replace catalogue key (item ())
  done;
  Printf.printf "%d\n" !total
