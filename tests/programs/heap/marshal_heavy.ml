(* Unmarshalling carves many objects from one block: young if it is small, old otherwise. *)

type tree = Leaf of string | Node of tree * float * tree

let rec build depth n =
  if depth = 0 then Leaf (string_of_int n)
  else Node (build (depth - 1) (2 * n), float n, build (depth - 1) ((2 * n) + 1))

let rec weight = function
  | Leaf text -> String.length text
  | Node (left, _, right) -> weight left + weight right

let () =
  let kept = Array.make 200 (Leaf "") in
  let messages = Array.make 9 "" in
  let total = ref 0 in
  for i = 0 to 10_000 do
    let slot = i mod 9 in
    if i mod 90 < 9 then messages.(slot) <- Marshal.to_string (build (2 + slot) i) [];
    let copy : tree = Marshal.from_string messages.(slot) 0 in
    (* Keeping a part lets the objects of one block die at different times. *)
    kept.(i mod 200) <- (match copy with Node (left, _, _) when i land 1 = 0 -> left | _ -> copy);
    total := !total + weight kept.(7 * i mod 200)
  done;
  Printf.printf "%d\n" !total
