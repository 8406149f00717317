(* The programs that gcsim's costs are fitted on: [kernels NAME]. Each runs for about a fifth of a
   second. Real programs have irregular data, which defeats branch predictors and prefetchers, so
   shapes here are random, from a fixed seed. *)

module Ints = Map.Make (Int)
module Names = Map.Make (String)

let state = ref 88172645463325252

let random bound =
  let x = !state in
  let x = x lxor (x lsl 13) in
  let x = x lxor (x lsr 7) in
  let x = x lxor (x lsl 17) in
  state := x;
  (x land max_int) mod bound

let keep x = ignore (Sys.opaque_identity x)
let word () = String.init (3 + random 12) (fun _ -> Char.chr (97 + random 26))
let words = Array.init 2000 (fun _ -> word ())

type position = { file : string; line : int; column : int }

type term =
  | Unit
  | Number of int
  | Name of string
  | Pair of term * term
  | Call of term * term list
  | Let of string * term * term
  | Choice of term * term * term
  | At of { term : term; position : position; note : term option; weight : int; seen : bool }

let shared = Array.make 5000 Unit

let rec term size =
  if size <= 1 then
    match random 6 with
    | 0 -> Unit
    | 1 -> Number (random 1000)
    | 2 | 3 -> Name words.(random 2000)
    | _ -> shared.(random (1 + random 5000))
  else
    let part = 1 + random (size - 1) in
    match random 5 with
    | 0 -> Pair (term part, term (size - part))
    | 1 ->
        let count = 1 + random 3 in
        Call (term 1, List.init count (fun _ -> term (size / (count + 1))))
    | 2 -> Let ((if random 3 = 0 then word () else words.(random 2000)), term part, term (size - part))
    | 3 -> Choice (term 2, term (part - 1), term (size - part - 1))
    | _ ->
        let position = { file = words.(0); line = random 1000; column = random 80 } in
        let note = if random 4 = 0 then Some (term 1) else None in
        At { term = term (size - 1); position; note; weight = size; seen = false }

(* Copies most of a term, and shares the rest with the original. *)
let rec rewrite scope t =
  match t with
  | Unit -> t
  | Number n -> Number (n + 1)
  | Name name -> ( match Names.find_opt name scope with Some bound -> bound | None -> t)
  | _ when random 16 = 0 -> t
  | Pair (a, b) -> Pair (rewrite scope a, rewrite scope b)
  | Call (f, arguments) -> Call (rewrite scope f, List.map (rewrite scope) arguments)
  | Let (name, a, b) -> Let (name, rewrite scope a, rewrite (Names.add name Unit scope) b)
  | Choice (a, b, c) -> Choice (rewrite scope a, rewrite scope b, rewrite scope c)
  | At it -> At { it with term = rewrite scope it.term; seen = true }

let fill_shared () = Array.iteri (fun i _ -> shared.(i) <- Pair (term 1, Number i)) shared

(* Like a compiler: passes over terms, of which [kept] stay alive. *)
let passes ~kept ~size ~rounds () =
  fill_shared ();
  let results = Array.make kept Unit in
  for _ = 1 to rounds do
    let t = ref (term (1 + random size)) in
    for _ = 1 to random 4 do
      t := rewrite Names.empty !t
    done;
    results.(random kept) <- !t
  done;
  keep results

(* Like a symbol table: path copying in a tree of [keys]. *)
let maps ~keys ~steps () =
  let map = ref Ints.empty in
  for i = 1 to steps do
    let key = random keys in
    map := if i land 7 = 0 then Ints.remove key !map else Ints.add key (term 2) !map
  done;
  keep !map

let tables () =
  let table = Hashtbl.create 16 in
  for _ = 1 to 280_000 do
    let key = words.(random 2000) ^ string_of_int (random 40) in
    let before = Option.value (Hashtbl.find_opt table key) ~default:[] in
    Hashtbl.replace table key (if random 4 = 0 then [] else term 1 :: before)
  done;
  keep table

(* Deep stacks, and survivors that die soon after their promotion. *)
let lists () =
  let sets = Array.make 300 [] in
  for _ = 1 to 220 do
    let items = List.init (1 + random 8000) (fun i -> (random 100_000, i)) in
    let sorted = List.sort (fun (a, _) (b, _) -> Int.compare a b) items in
    sets.(random 300) <- List.map (fun (a, b) -> if a land 3 = 0 then None else Some (a, [ b ])) sorted
  done;
  keep sets

type node = { mutable edges : node list; mutable label : term; id : int }

(* Pointers that go anywhere, so that marking misses the caches. *)
let graph () =
  let nodes = Array.init 80_000 (fun id -> { edges = []; label = Unit; id }) in
  for _ = 1 to 400_000 do
    let node = nodes.(random 80_000) in
    let edges = match node.edges with _ :: _ :: _ :: _ -> [] | few -> few in
    node.edges <- nodes.(random 80_000) :: edges;
    if random 3 = 0 then node.label <- term 2
  done;
  keep nodes

(* Blocks without pointers, of all sizes. *)
let buffers () =
  let texts = Array.make 30_000 "" and numbers = Array.make 3000 [||] in
  for i = 1 to 900_000 do
    texts.(random 30_000) <- Bytes.unsafe_to_string (Bytes.create (1 + random (1 + random 400)));
    if i land 31 = 0 then numbers.(random 3000) <- Array.make (1 + random 600) (float i)
  done;
  keep (texts, numbers)

(* Arrays of integers and of a few pointers. *)
let arrays () =
  let rows = Array.make 20_000 [||] and cells = Array.make 10_000 [||] in
  for i = 1 to 250_000 do
    rows.(random 20_000) <- Array.make (1 + random 60) i;
    if i land 3 = 0 then
      cells.(random 10_000) <- Array.init (1 + random 30) (fun _ -> if random 4 = 0 then term 1 else Unit)
  done;
  keep (rows, cells)

module Consed = Weak.Make (struct
  type t = int * string

  let equal (a, x) (b, y) = a = b && x == y
  let hash (a, _) = a land max_int
end)

let weak () =
  let table = Consed.create 20_000 and held = Array.make 60_000 (0, "") in
  for i = 1 to 400_000 do
    held.(random 60_000) <- Consed.merge table (i * 7919, words.(i mod 2000));
    if i land 1 = 0 then keep (term 6)
  done;
  keep held

let compaction () =
  fill_shared ();
  let results = Array.make 1500 Unit in
  for _ = 1 to 3 do
    for _ = 1 to 1500 do
      results.(random 1500) <- term (1 + random 250)
    done;
    Gc.compact ()
  done;
  keep results

(* Next to no collector work, so its time shows what the minor heap's size does to the mutator.
   It reads a table that fits in a second-level cache, unless allocation pushes it out. *)
let lookups () =
  let map = ref Ints.empty in
  for _ = 1 to 6000 do
    map := Ints.add (random 10_000) (word ()) !map
  done;
  for _ = 1 to 900_000 do
    keep (Ints.add (random 10_000) "" !map)
  done

(* Many calls of the barrier on few fields, most of them young or rewritten at once. *)
let mutation () =
  let pending = Stack.create () and latest = ref Unit and results = Array.make 2000 [||] in
  for round = 1 to 3500 do
    let items = Array.init 100 (fun _ -> Number (random 1000)) in
    Array.stable_sort (fun a b -> latest := a; match (a, b) with Number x, Number y -> x - y | _ -> 0) items;
    Array.iter (fun item -> Stack.push item pending) items;
    while not (Stack.is_empty pending) do latest := Stack.pop pending done;
    for i = 0 to 1999 do latest := shared.(i) done;
    results.(round mod 2000) <- items
  done;
  keep results

(* Programs also repeat themselves: here the same few shapes come round again. *)
let routine () =
  fill_shared ();
  let results = Array.make 12_000 Unit and seed = !state in
  for round = 1 to 60_000 do
    state := seed + (round mod 7);
    results.(round * 7919 mod 12_000) <- rewrite Names.empty (term 40)
  done;
  keep results

type link = { item : term; mutable next : link option }

(* A queue whose old end keeps all that follows it: one chain, with garbage of any length between
   its links. The collector cannot ask for a link before it has the last. *)
let chain () =
  let last = ref { item = Unit; next = None } in
  for i = 1 to 500_000 do
    for _ = 1 to random 6 do keep (Array.make (1 + random 24) i) done;
    let link = { item = (if random 4 = 0 then term 2 else Unit); next = None } in
    !last.next <- Some link;
    last := link
  done

(* Recursion that is not in tail position, in frames of several kinds. *)
let recursion () =
  let rec descend depth =
    if depth = 0 then []
    else if depth land 7 = 0 then
      let own = term 1 and name = words.(depth mod 2000) in
      let rest = descend (depth - 1) in
      keep name;
      own :: rest
    else begin
      keep (term 3);
      let rest = descend (depth - 1) in
      keep depth;
      rest
    end
  in
  for _ = 1 to 16 do keep (descend (1 + random 120_000)) done

let kernels =
  [
    ("small-terms", passes ~kept:4000 ~size:60 ~rounds:35_000);
    ("large-terms", passes ~kept:120 ~size:12_000 ~rounds:500);
    ("brief-terms", passes ~kept:20 ~size:3000 ~rounds:2000);
    ("small-maps", maps ~keys:10_000 ~steps:300_000);
    ("large-maps", maps ~keys:200_000 ~steps:140_000);
    ("tables", tables);
    ("lists", lists);
    ("graph", graph);
    ("buffers", buffers);
    ("arrays", arrays);
    ("weak", weak);
    ("compaction", compaction);
    ("lookups", lookups);
    ("mutation", mutation);
    ("routine", routine);
    ("chain", chain);
    ("recursion", recursion);
  ]

let () =
  match Sys.argv with
  | [| _; name |] -> (List.assoc name kernels) ()
  | _ -> List.iter (fun (name, _) -> print_endline name) kernels
