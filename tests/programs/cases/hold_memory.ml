(* Keeps so many MiB, as many small "lists", an "array", a "bigarray" or a "stack", and then makes garbage. *)
module Ints = Map.Make (Int)

let churn n =
  let index = ref Ints.empty in
  for i = 1 to n do
    index := Ints.add (i * 7919 mod 20_011) (string_of_int i) !index
  done

let rec descend n = if n = 0 then 0 else 1 + descend (n - 1)

let () =
  churn 2_000;
  let mebibytes = int_of_string Sys.argv.(2) in
  let held =
    match Sys.argv.(1) with
    | "lists" -> Obj.repr (Array.init (mebibytes * 16_384) (fun i -> [ i; i ]))
    | "array" -> Obj.repr (Array.make (mebibytes * 131_072) 0)
    | "stack" -> Obj.repr [ descend (mebibytes * 65_536) ]
    | _ -> Obj.repr Bigarray.(Array1.create char c_layout (mebibytes lsl 20))
  in
  churn 100_000;
  Printf.printf "%d\n" (Obj.size (Sys.opaque_identity held))
