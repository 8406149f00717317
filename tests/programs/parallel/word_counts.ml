(* Counts the words of generated documents with Domainslib, in four domains. *)

module Task = Domainslib.Task
module Counts = Map.Make (String)

let count document =
  let random = Random.State.make [| document |] in
  let word _ = "w" ^ string_of_int (Random.State.int random (1 + Random.State.int random 20_000)) in
  List.init 2000 word
  |> List.fold_left
       (fun counts it -> Counts.update it (fun n -> Some (1 + Option.value n ~default:0)) counts)
       Counts.empty

let rec count_all pool first last =
  if first = last then count first
  else
    let middle = (first + last) / 2 in
    let left = Task.async pool (fun () -> count_all pool first middle) in
    let right = count_all pool (middle + 1) last in
    Counts.union (fun _ a b -> Some (a + b)) (Task.await pool left) right

let () =
  let documents = int_of_string Sys.argv.(1) in
  let pool = Task.setup_pool ~num_domains:3 () in
  let part i = Task.run pool (fun () -> count_all pool (i * documents / 8) ((i + 1) * documents / 8)) in
  let parts = List.init 8 part in
  Task.teardown_pool pool;
  List.iter (fun it -> print_int (Counts.fold (fun w n sum -> sum + (n * Hashtbl.hash w)) it 0)) parts
