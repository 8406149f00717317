(* Indexes the words of the files named on the command line, and prints the most widespread. *)

module Words = Map.Make (String)

let lines path =
  let channel = open_in path in
  let text = really_input_string channel (in_channel_length channel) in
  close_in channel;
  String.split_on_char '\n' text

let words line =
  String.map (function ('a' .. 'z' | 'A' .. 'Z' | '_') as c -> c | _ -> ' ') line
  |> String.split_on_char ' '
  |> List.filter (( <> ) "")

let index_of path =
  let add place index word = Words.update word (fun old -> Some (place :: Option.value old ~default:[])) index in
  List.mapi (fun number line -> ((path, number), words line)) (lines path)
  |> List.fold_left (fun index (place, found) -> List.fold_left (add place) index found) Words.empty

let () =
  let merge = Words.union (fun _ a b -> Some (List.rev_append b a)) in
  List.tl (Array.to_list Sys.argv)
  |> List.fold_left (fun all path -> merge all (index_of path)) Words.empty
  |> Words.bindings
  |> List.map (fun (word, places) -> (List.length (List.sort_uniq compare places), word))
  |> List.sort (Fun.flip compare)
  |> List.iteri (fun rank (count, word) -> if rank < 10 then Printf.printf "%d %s\n" count word)
